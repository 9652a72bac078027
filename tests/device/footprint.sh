#!/bin/sh
# The shared library needs the C runtime only, and is under 2 MB stripped.
set -eu
needed=$(readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
echo "needs: $needed"
if readelf --wide --dyn-syms "$1" | grep -qE '__(a|ub|t)san_'; then
    echo "skipped: a sanitizer is built in"
    exit 77
fi
echo "$needed" | grep -q '^libc\.'
if echo "$needed" | grep -vE '^(lib(c|m|dl|pthread)\.so|ld-linux)'; then
    exit 1
fi
stripped=$(mktemp)
trap 'rm -f "$stripped"' EXIT
strip -o "$stripped" "$1"
bytes=$(wc -c <"$stripped")
echo "stripped: $bytes bytes"
[ "$bytes" -lt 2000000 ]
