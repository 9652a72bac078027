#!/usr/bin/env bash
# Times one-thread ranks against one process with as many threads. The two take turns, and each
# keeps its best median. Messages and bytes are what the first rank sends in a step.
set -euo pipefail

if (($# < 1 || $# > 3)); then
    echo "usage: benchmarks/ranks.sh BUILD [CORES [SCALE]]" >&2
    exit 2
fi
program=$1/benchmarks/ranks/time_ranks
cores=${2:-8}
scale=${3:-4096}
if [[ ! -x $program ]]; then
    echo "ranks.sh: there is no $program; build with MPI installed" >&2
    exit 1
fi

# measure LABEL RANKS THREADS
measure() {
    mpirun --allow-run-as-root --oversubscribe --bind-to none -n "$2" "$program" "$3" "$scale" |
        sed "s/^/$1 /"
}

for _ in 1 2 3; do
    measure threads 1 "$cores"
    measure ranks "$cores" 1
done | awk -v cores="$cores" '
    !(($1, $2) in best) || $3 < best[$1, $2] { best[$1, $2] = $3 }
    !($2 in seen) { seen[$2]; names[count++] = $2 }
    { peak[$1, $2] = $6 }
    $1 == "ranks" { messages[$2] = $4; bytes[$2] = $5 }
    END {
        format = "%-16s %14s %14s %7s %9s %7s %14s\n"
        printf format, "case", cores " threads, us", cores " ranks, us", "ratio", "messages",
            "bytes", "memory a rank"
        for (at = 0; at < count; at++) {
            name = names[at]
            printf format, name, best["threads", name], best["ranks", name],
                sprintf("%.2f", best["ranks", name] / best["threads", name]), messages[name],
                bytes[name], sprintf("%.3f", peak["ranks", name] / peak["threads", name])
        }
    }'
