#!/usr/bin/env bash
# check_example.sh program PROGRAM | python SCRIPT LIBRARY | skip REASON
# Runs a softmax example, and checks what it prints.
set -euo pipefail
expected=$'0.0900 0.2447 0.6652\n0.3333 0.3333 0.3333'

skip() {
    echo "skipped: $1"
    exit 77
}

python_with_numpy() {
    local python
    for python in python3 /usr/bin/python3; do
        "$python" -c 'import numpy' 2>/dev/null && echo "$python" && return
    done
    return 1
}

case $1 in
program)
    printed=$("$2")
    ;;
python)
    python=$(python_with_numpy) || skip "no NumPy; install python3-numpy"
    printed=$("$python" "$2" "$3")
    # The interpreter stores each operation's result, but a kernel needs only NumPy's memory.
    if [[ $printed == *" on interp"* ]]; then
        printed=${printed%$'\n'*}
    else
        expected+=$'\n'"0 bytes of Weft's own on ${printed##* on }"
    fi
    ;;
*)
    skip "$2"
    ;;
esac
diff <(echo "$expected") <(echo "$printed")
