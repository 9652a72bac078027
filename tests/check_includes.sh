#!/usr/bin/env bash
# Includes point one way: a file may name its own folder's headers, and those of lower layers.
set -euo pipefail
cd "$(dirname "$0")/.."

git grep --untracked -E '^#include "[^"]*/' -- '*.c' '*.h' '*.def' ':!tests' ':!benchmarks' |
    awk -F '[:"]' '
    BEGIN {
        count = split("support codegen jit src/graph src/interp|src/plan src/runtime src/ops " \
                      "src/function src/formula|src/gradient src/device|src/io src/split " \
                      "mpi|python", layers, " ")
    }
    function home(path) {
        match(path, /^(src\/)?[^\/]*/)
        return substr(path, 1, RLENGTH)
    }
    function layer(folder,    at) {
        for (at = 1; at <= count; at++)
            if (folder ~ "^(" layers[at] ")$")
                return at
        return 0 # the command and the examples, which have the public headers alone
    }
    home($1) != home($3) && (layer(home($3)) == 0 || layer(home($1)) <= layer(home($3))) {
        print $1 " may not include " $3
        wrong = 1
    }
    END { exit wrong }'
