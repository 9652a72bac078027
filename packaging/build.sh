#!/usr/bin/env bash
# build.sh FOLDER
# Writes there a source archive of the latest commit, and the Debian packages that it builds.
set -euo pipefail
mkdir -p "$1"
output=$(realpath "$1")
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git diff --quiet HEAD || echo "package: changes that are not committed are left out" >&2
version=$(git show HEAD:meson.build | sed -n "s/^  version: '\(.*\)',$/\1/p")
maintainer=$(git log -1 --format='%an <%ae>')
date=$(git log -1 --format=%cD)
git archive --prefix="weft-$version/" --output="$output/weft-$version.tar.gz" HEAD

tar --extract --file="$output/weft-$version.tar.gz" --directory="$scratch"
cd "$scratch/weft-$version"
cp -r packaging/debian debian
cp LICENSE debian/copyright
control=$(<debian/control)
echo "${control/@MAINTAINER@/"$maintainer"}" >debian/control
printf 'weft (%s) unstable; urgency=medium\n\n  * Weft %s.\n\n -- %s  %s\n' \
    "$version" "$version" "$maintainer" "$date" >debian/changelog
DEB_BUILD_OPTIONS=noautodbgsym dpkg-buildpackage --build=binary --no-sign --no-check-builddeps \
    >"$output/build.log" 2>&1 || { cat "$output/build.log" && exit 1; }
mv "$scratch"/*.deb "$output"
ls "$output"/*.tar.gz "$output"/*.deb
