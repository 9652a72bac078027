#!/usr/bin/env bash
# Builds the wheel, installs it in a fresh environment away from the checkout, and tests it there.
# usage: run.sh BUILD_FOLDER [PYTEST ARGUMENT]...
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1/wheel"
folder=$(realpath "$1/wheel")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

unset PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1
export WEFT_CACHE_DIR=$folder/kernel-cache POCL_CACHE_DIR=$folder/pocl-cache
python3 -m venv "$scratch/environment"
PATH=$scratch/environment/bin:$PATH
pip install --quiet --no-compile -r "$root/python/tests/requirements.txt"

rm -f "$folder"/*.whl
pip wheel --quiet --no-deps --no-build-isolation --config-settings="build-dir=$folder/build" \
    --wheel-dir "$folder" "$root"
pip install --quiet --no-index "$folder"/*.whl

cd "$scratch"
env -u PYTHONDONTWRITEBYTECODE PYTHONPYCACHEPREFIX="$scratch/bytecode" \
    pytest --quiet -rs -p no:cacheprovider "$root/python/tests" "${@:2}"
