#!/usr/bin/env bash
# Everything that needs an NVIDIA GPU: the suite on CUDA, on NVIDIA's OpenCL and Vulkan and on the
# CPU, an array of more than 2^31 elements, compute-sanitizer, and a DLPack round trip with PyTorch.
#
#     tests/gpu/run.sh [build] [suite] [sanitizer] [torch]      all four by default
#
# On a machine with no network, WEFT_DEBS names a folder of .deb files (cmocka, xxHash, libzip, MPFR
# and GMP, with their -dev packages), which are unpacked into the build folder. Logs go there too.
# For Vulkan, add libvulkan1, libegl1, libglvnd0, glslang-tools, glslang-dev, spirv-tools and
# vulkan-validationlayers.
# shellcheck disable=SC2317 # check() calls the functions that look unreachable
set -uo pipefail
cd "$(dirname "$0")/../.." || exit
mkdir -p "${WEFT_BUILD_DIR:=build/gpu}"
build=$(realpath "$WEFT_BUILD_DIR")
failed=0

if [[ -n ${WEFT_DEBS:-} ]]; then
    for package in "$WEFT_DEBS"/*.deb; do
        dpkg-deb -x "$package" "$build/packages"
    done
    libraries=$(echo "$build"/packages/usr/lib/*-linux-gnu)
    sed -i "s|/usr|$build/packages/usr|" "$libraries"/pkgconfig/*.pc
    export C_INCLUDE_PATH=$build/packages/usr/include/${libraries##*/} # gmp.h
    export PATH=$PATH:$build/packages/usr/bin LIBRARY_PATH=$libraries
    export XDG_DATA_DIRS=$build/packages/usr/share:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}
    export PKG_CONFIG_PATH=$libraries/pkgconfig LD_LIBRARY_PATH=$libraries:${LD_LIBRARY_PATH:-}
fi

# NVIDIA's OpenCL driver alone, whether or not it is registered, for either kind of loader.
mkdir -p "$build/vendors"
ldconfig -p | awk '/libnvidia-opencl.so.1/ { print $NF; exit }' >"$build/vendors/nvidia.icd"
export OCL_ICD_FILENAMES=libnvidia-opencl.so.1
export OCL_ICD_VENDORS=$build/vendors WEFT_TEST_REQUIRE=cpu,cuda,opencl,vulkan,validation

# NVIDIA's Vulkan driver alone, so that lavapipe cannot pass the suites in its place.
for manifest in {/etc,/usr/share,/usr/local/nvidia/share}/vulkan/icd.d/nvidia_icd.json; do
    [[ -n ${VK_DRIVER_FILES:-} || ! -f $manifest ]] || VK_DRIVER_FILES=$manifest
done
export VK_DRIVER_FILES=${VK_DRIVER_FILES:-nvidia_icd.json}
export VK_ICD_FILENAMES=$VK_DRIVER_FILES
# Weft asks this driver to keep float32 subnormals, which it does but does not offer.
export VK_LAYER_MESSAGE_ID_FILTER=VUID-RuntimeSpirv-shaderDenormPreserveFloat32-06297

# check NAME COMMAND...
check() {
    if "${@:2}" >"$build/$1.log" 2>&1; then
        echo "passed: $1"
    else
        echo "FAILED: $1"
        tail -n 25 "$build/$1.log"
        return 1
    fi
}

compile() {
    [[ -f $build/build.ninja ]] || meson setup "$build" -Dtests=enabled || return
    ninja -C "$build"
}

# sanitize TOOL SUITE
sanitize() {
    (cd tests && WEFT_DEVICE=cuda WEFT_CACHE_DIR=$build/kernel-cache \
        compute-sanitizer --tool "$1" --error-exitcode 1 "$build/tests/test_$2")
}

(($# > 0)) || set -- build suite sanitizer torch
for part; do
    case $part in
    build)
        check build compile || exit
        ;;
    suite)
        WEFT_TEST_LARGE=1 check suite meson test --no-rebuild -C "$build" || failed=1
        grep -E '^(Ok|Fail|Skipped|Timeout):' "$build/suite.log"
        ;;
    sanitizer)
        # Buffers come from a pool, so these find an overrun only past a buffer's size class.
        running=()
        for tool in memcheck racecheck; do
            for suite in fft order random_graphs schedules workloads; do
                check "$tool-$suite" sanitize "$tool" "$suite" &
                running+=($!)
            done
        done
        for job in "${running[@]}"; do
            wait "$job" || failed=1
        done
        ;;
    torch)
        check torch python3 tests/gpu/torch_round_trip.py "$build/libweft.so" || failed=1
        ;;
    *)
        echo "usage: $0 [build] [suite] [sanitizer] [torch]" >&2
        exit 2
        ;;
    esac
done
exit "$failed"
