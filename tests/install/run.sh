#!/usr/bin/env bash
# run.sh PACKAGES
# Away from the checkout, builds the README's program in each way that Weft can be used. PACKAGES
# is the folder that ./dev package filled.
set -euo pipefail
packages=$(realpath "$1")
checkout=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export WEFT_CACHE_DIR=$scratch/kernels

for package in "$packages"/*.deb; do
    dpkg-deb --extract "$package" root
done
libraries=$(echo "$scratch"/root/usr/lib/*-linux-gnu)
cp "$checkout"/tests/install/{CMakeLists.txt,ranks.c} .
# block LANGUAGE: the README's first block in that language.
block() {
    awk -v opening="\`\`\`$1" 'inside && /^```$/ { exit } inside; $0 == opening { inside = 1 }' \
        "$checkout/README.md"
}
block c >program.c
block text >expected

# check NAME COMMAND...: the program prints the README's results, as its last lines.
check() {
    "${@:2}" | tail -n "$(wc -l <expected)" | diff expected -
    echo "passed: $1"
}

weft_config() {
    PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config "$@"
}

[[ -s expected ]]
read -ra flags < <(weft_config --cflags --libs weft)
cc program.c "${flags[@]}" -o shared
check "pkg-config" env LD_LIBRARY_PATH="$libraries" ./shared

read -ra flags < <(weft_config --cflags --libs --static weft)
cc program.c "${flags[@]/#-lweft/-l:libweft.a}" -o static
[[ $(readelf --dynamic static) != *libweft* ]]
check "static linking" ./static

cmake -S . -B cmake -DCMAKE_PREFIX_PATH="$scratch/root/usr" >cmake.log
cmake --build cmake >>cmake.log
check "CMake" cmake/program
check "CMake, static" cmake/program_static

cmake -S . -B cmake-cpp -DCMAKE_PREFIX_PATH="$scratch/root/usr" \
    -DSOFTMAX="$checkout/examples/softmax.cpp" >>cmake.log
cmake --build cmake-cpp --target softmax >>cmake.log
"$checkout/tests/languages/check_example.sh" program cmake-cpp/softmax
echo "passed: CMake, from C++"

read -ra flags < <(weft_config --cflags --libs weft-mpi)
mpicc ranks.c "${flags[@]}" -o ranks
for program in ./ranks cmake/ranks; do
    LD_LIBRARY_PATH=$libraries mpirun --allow-run-as-root --oversubscribe --bind-to none -n 2 "$program"
done
echo "passed: MPI"

mkdir -p wrap/subprojects
cp program.c wrap
cp "$checkout/tests/install/user.meson" wrap/meson.build
printf '[wrap-git]\nurl = file://%s\nrevision = HEAD\n\n[provide]\ndependency_names = weft\n' \
    "$checkout" >wrap/subprojects/weft.wrap
meson setup wrap/build wrap --force-fallback-for=weft >meson.log || { cat meson.log && exit 1; }
ninja -C wrap/build >>meson.log
check "a Meson wrap" wrap/build/program

symbols=$(nm --dynamic --defined-only "$libraries"/*.so && nm --extern-only --defined-only "$libraries"/*.a)
[[ $symbols == *" T wf_open"* ]]
awk 'NF == 3 && $3 !~ /^wf_/ { print "exported: " $3; wrong = 1 } END { exit wrong }' <<<"$symbols"
echo "passed: only wf_ symbols are exported"

read -ra flags < <(weft_config --cflags weft)
echo '#include <weft/weft.hpp>' | c++ -std=c++17 -xc++ -fsyntax-only "${flags[@]}" -
[[ $(LD_LIBRARY_PATH=$libraries root/usr/bin/weft run 'a + 1' a='[1, 2]') == '[2 3]' ]]
[[ -s root/usr/share/man/man1/weft.1.gz && -e root/usr/share/man/man1/weft-mpi.1.gz ]]
[[ $(dpkg-deb --contents "$packages"/weft_*.deb) == *usr/share/doc/weft/docs/mpi.md* ]]
[[ $(dpkg-deb --field "$packages"/weft_*.deb Depends) != *mpi* ]]
echo "passed: the C++ header, the command, its page and the manual"
