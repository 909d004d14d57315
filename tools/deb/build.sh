#!/usr/bin/env bash
# tools/deb/build.sh BUILD_DIR [MESON_OPTION...]: makes a .deb there, and prints its path.
#
# dpkg-shlibdeps finds the libraries. control.in adds what it cannot see: the window's icons and
# their SVG loader; g++ and addr2line, for users' code; and pip, which fetches nvcc.
set -euo pipefail
umask 022
here=$(dirname "$(readlink -f "$0")")
root=$here/../..
build=$(readlink -f "$1")
stage=$build/debian/lockstep
maintainer="${DEBFULLNAME:-The Lockstep authors} <${DEBEMAIL:-nobody@lockstep.invalid}>"

command -v dpkg-shlibdeps >/dev/null || {
  echo "A .deb can be made only on Debian, Ubuntu and their kin. Use meson install here." >&2
  exit 2
}

install_to_stage() {
  local again=()
  [ ! -f "$build/build.ninja" ] || again=(--reconfigure)
  meson setup "${again[@]}" "$build" "$root" --prefix=/usr --strip "$@"
  meson compile -C "$build"
  rm -rf "$build/debian"
  meson install -C "$build" --no-rebuild --quiet --destdir "$stage"
}

add_documents() {
  local documents=$stage/usr/share/doc/lockstep
  cat "$root/LICENSE" >"$documents/copyright"
  if grep -q '#define HAVE_CUDA' "$build/config.h"; then
    printf '\n%s\n' "The programs contain NVIDIA's CUDA runtime, under the CUDA Toolkit's licence." \
      >>"$documents/copyright"
  fi
  printf 'lockstep (%s) unstable; urgency=medium\n\n  * Built from source.\n\n -- %s  %s\n' \
    "$version" "$maintainer" "$(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")" \
    >"$documents/changelog"
  gzip -9n "$documents/changelog" "$stage"/usr/share/man/man1/*
}

add_control() {
  local control libraries programs size
  size=$(du -sk --apparent-size "$stage" | cut -f1)
  mkdir "$stage/DEBIAN"
  # dpkg-shlibdeps insists on this file, and needs nothing from it.
  touch "$build/debian/control"
  mapfile -t programs < <(find "$stage/usr/bin" "$stage/usr/lib" -type f)
  libraries=$(cd "$build" && dpkg-shlibdeps -O "${programs[@]}")
  control=$(<"$here/control.in")
  control=${control/@VERSION@/"$version"}
  control=${control/@ARCHITECTURE@/"$architecture"}
  control=${control/@MAINTAINER@/"$maintainer"}
  control=${control/@SIZE@/"$size"}
  echo "${control/@LIBRARIES@/"${libraries#shlibs:Depends=}"}" >"$stage/DEBIAN/control"
  (cd "$stage" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
}

install_to_stage "${@:2}" >&2
version=$(sed -n 's/^#define VERSION "\(.*\)"$/\1/p' "$build/config.h")
architecture=$(dpkg --print-architecture)
package=$build/lockstep_${version}_$architecture.deb
add_documents
add_control
dpkg-deb --root-owner-group --build "$stage" "$package" >&2
echo "$package"
