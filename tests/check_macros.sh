#!/usr/bin/env bash
# check_macros.sh LIBRARY_FOLDER
# The formula macros give the same answers in pedantic C11 and C++17, and refuse other types.
set -euo pipefail
cd "$(dirname "$0")"
library=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for compiler in 'gcc -xc -std=c11' 'clang -xc -std=c11' \
    'g++ -xc++ -std=c++17' 'clang++ -xc++ -std=c++17'; do
    read -ra command <<<"$compiler -Wall -Wextra -pedantic -Werror -I../include support/macro_user.c"
    "${command[@]}" -L"$library" -Wl,-rpath,"$library" -lweft -o "$scratch/user"
    "$scratch/user"
    for refused in '"text"' '&x' 'WF_SHAPE(1)'; do
        if "${command[@]}" -w -fsyntax-only "-DUNUSED=$refused" 2>/dev/null; then
            echo "$compiler accepts $refused as an argument of WF_EXPR" >&2
            exit 1
        fi
    done
    if "${command[@]}" -w -fsyntax-only '-DUNUSED=WF_SLICE(wf_int(0), 1, 2)' 2>/dev/null; then
        echo "$compiler accepts bare numbers in WF_SLICE" >&2
        exit 1
    fi
done
