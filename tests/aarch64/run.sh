#!/usr/bin/env bash
# Builds Weft for 64-bit Arm, and runs the interpreter's and the CPU's suites under qemu, with Arm's
# own LLVM. usage: run.sh FOLDER [MESON TEST ARGUMENT]...
set -euo pipefail
cd "$(dirname "$0")/../.."
mkdir -p "$1"
folder=$(realpath "$1")
shift
(($# > 0)) || set -- --suite interp --suite cpu

# Debian's packages for Arm are only unpacked, so the system's own stay as they are.
if [[ ! -d $folder/root ]]; then
    rm -rf "$folder/unpacking"
    mmdebstrap --quiet --variant=extract --architectures=arm64 \
        --include=libllvm15,libcmocka-dev,libmpfr-dev,libzip-dev,libxxhash-dev,libgomp1 \
        --include=libopenblas0-pthread,libfftw3-single3,libfftw3-double3 \
        bookworm "$folder/unpacking"
    # Installing would make this link.
    ln -s openblas-pthread/libopenblas.so.0 "$folder/unpacking/usr/lib/aarch64-linux-gnu/"
    mv "$folder/unpacking" "$folder/root"
fi

cat >"$folder/cross.ini" <<END
[constants]
root = '$folder/root'
headers = ['-isystem', root / 'usr/include', '-isystem', root / 'usr/include/aarch64-linux-gnu']
libraries = ['-Wl,-rpath-link=' + root / 'usr/lib/aarch64-linux-gnu', '-Wl,-rpath-link=' + root / 'lib/aarch64-linux-gnu']

[binaries]
c = 'aarch64-linux-gnu-gcc'
cpp = 'aarch64-linux-gnu-g++'
ar = 'aarch64-linux-gnu-ar'
objcopy = 'aarch64-linux-gnu-objcopy'
strip = 'aarch64-linux-gnu-strip'
pkg-config = 'pkg-config'
pkgconfig = 'pkg-config'
exe_wrapper = 'qemu-aarch64'

[built-in options]
c_args = headers
cpp_args = headers
cpp_link_args = libraries
c_link_args = libraries

[properties]
sys_root = root
pkg_config_libdir = root / 'usr/lib/aarch64-linux-gnu/pkgconfig'

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END

export QEMU_LD_PREFIX=$folder/root QEMU_CPU=${QEMU_CPU:-neoverse-n1} WEFT_TEST_REQUIRE=cpu
[[ -f $folder/build/build.ninja ]] ||
    meson setup "$folder/build" --cross-file "$folder/cross.ini" -Dtests=enabled -Dcommand=enabled \
        -Dmpi=disabled -Dwerror=true
meson test -C "$folder/build" --print-errorlogs --timeout-multiplier 10 "$@"
