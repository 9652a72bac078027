#!/usr/bin/env bash
# check_abi.sh BUILD [record]
# Fails if a library, built with debugging information, has lost or changed anything in its record.
# With "record", it then brings the records up to date with what was added.
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for library in libweft mpi/libweft-mpi; do
    record=packaging/abi/${library##*/}.xml
    # Without types, abidiff would compare names alone.
    readelf --sections "$build/$library.so" | grep -c '\.debug_info' >/dev/null
    abidw --headers-dir include/weft --drop-private-types --exported-interfaces-only \
        --no-architecture --no-corpus-path --no-comp-dir-path --no-show-locs \
        --no-elf-needed --no-parameter-names --short-locs --type-id-style hash \
        --out-file "$scratch/now.xml" "$build/$library.so"
    abidiff --no-added-syms --suppressions packaging/abi/private.ini "$record" "$scratch/now.xml"
    [[ ${2:-} != record ]] || cp "$scratch/now.xml" "$record"
done
