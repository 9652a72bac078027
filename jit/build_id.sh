#!/bin/sh
# Prints a digest of the sources that decide what a kernel description compiles to.
set -eu
cd "$(dirname "$0")/.."
find codegen jit support -type f | LC_ALL=C sort | xargs sha256sum | sha256sum | cut -c 1-32
