#!/usr/bin/env bash
# Runs libFuzzer targets in turn. `./dev fuzz` builds them and calls this.
#
#     tests/fuzz/run.sh BUILD SECONDS [TARGET]...
#
# With 0 seconds, each tries a fixed number of inputs from a fixed seed and an empty corpus.
# Otherwise its corpus grows in BUILD/corpus. An input that fails is saved in BUILD.
set -euo pipefail
build=$(realpath "$1") seconds=$2
shift 2
cd "$(dirname "$0")/../.."
(($# > 0)) || set -- formula npy cache calls
declare -A brief_runs=([formula]=10000 [npy]=10000 [cache]=5000 [calls]=3000)

seed_formulas() {
    split -l 1 tests/fuzz/formulas.txt "$1/seed-"
    sed -i 's/\\n/\n/g' "$1"/seed-*
    {
        grep -ohE '"[a-z_0-9 ]+"' src/formula/{functions_*,constants}.c
        sed -nE 's/^OPERATION\(\w+, (\w+),.*/\1/p' codegen/operations.def
        echo 9223372036854775807 4294967296 2147483648 1e308 '2**56' None ...
        printf '%s\n' def for in while return pass range zip enumerate reversed '\x0a\x20' ':\x0a\x20'
    } | tr -d '"' | tr ' ' '\n' | sort -u | sed 's/.*/"&"/' >"$build/formula.dictionary"
}

for target; do
    corpus=$build/corpus/$target
    options=(-timeout=60 -max_len=512 -print_final_stats=1 "-artifact_prefix=$build/$target-")
    if ((seconds == 0)); then
        corpus=$build/brief-corpus
        rm -rf "$corpus"
        # Comparisons would bring addresses into the inputs, and reloading depends on the clock.
        options+=(-seed=1 -use_cmp=0 -reload=0 "-runs=${brief_runs[$target]}")
    else
        options+=("-max_total_time=$seconds")
    fi
    mkdir -p "$corpus"
    case $target in
    formula)
        seed_formulas "$corpus"
        options+=("-dict=$build/formula.dictionary")
        ;;
    npy) cp tests/data/npy/*.npy "$corpus" ;;
    cache | calls) options+=(-len_control=0 -max_len=160) ;;
    esac
    log=$build/$target.log
    if ! "$build/tests/fuzz/fuzz_$target" "${options[@]}" "$corpus" 2>"$log"; then
        tail -n 60 "$log"
        exit 1
    fi
    echo "$target: $(grep '^Done' "$log")"
done
