#!/usr/bin/env bash
# Installs what was built into a new FOLDER, with the loader and every library, so that it runs wherever it is moved.
# Usage: deploy/archive/bundle.sh BUILD FOLDER
#
#   bin/NAME                 a link to the launcher
#   lib/vix/NAME             the launcher, which starts programs/NAME through loaders/NAME
#   lib/vix/ld.so            the loader. It is what /proc/self/exe names, so a program's siblings are the launchers
#   lib/vix/programs/NAME    the program, as the Debian package has it
#   lib/vix/libraries/
set -euo pipefail
build=$1 folder=$2

# The units name /opt/vix, and nothing else depends on the prefix.
mkdir "$folder"
for component in programs manual service python blender; do
  DESTDIR=$folder cmake --install "$build" --prefix /opt/vix --component $component --strip >/dev/null
done
cp --archive --link "$folder/opt/vix/." "$folder"
rm -r "${folder:?}/opt"

own=$folder/lib/vix
mkdir -p "$own"/{libraries,loaders}
mv "$folder/bin" "$own/programs"
mkdir "$folder/bin"
install --strip "$build/deploy/vixlauncher" "$own/launcher"
for program in "$own"/programs/*; do
  name=${program##*/}
  ln "$own/launcher" "$own/$name"
  ln -s ../ld.so "$own/loaders/$name"
  ln -s "../lib/vix/$name" "$folder/bin/$name"
done
rm "$own/launcher"

# oneTBB opens its allocator by name. The C library's stubs keep a host's name-service module from loading the host's.
opened=()
for name in libtbbmalloc.so.2 libdl.so.2 libpthread.so.0 libresolv.so.2 librt.so.1; do
  opened+=("$(c++ -print-file-name=$name)")
done
mapfile -t libraries < <({
  printf '%s\n' "${opened[@]}"
  ldd "$own"/programs/* "${opened[@]}" | sed -nE 's|.* => (/.*) \(0x.*|\1|p'
} | xargs realpath --no-symlinks | sort -u)
cp --dereference --update --no-preserve=mode "${libraries[@]}" "$own/libraries"
install /lib64/ld-linux-x86-64.so.2 "$own/ld.so"

# Some are under the LGPL, so the archive says where their sources are.
licences=$folder/share/doc/vix/licences
mapfile -t packages < <(printf '*/lib/x86_64-linux-gnu/%s\n' "${libraries[@]##*/}" |
  xargs dpkg-query --search | cut -d: -f1 | sort -u)
for package in "${packages[@]}"; do
  cp "/usr/share/doc/$package/copyright" "$licences/$package.txt"
done
cp --recursive --dereference /usr/share/common-licenses "$licences"
{
  echo "The libraries in lib/vix are Debian's, unchanged, and may be replaced. The source of each is at:"
  dpkg-query --show --showformat='https://snapshot.debian.org/package/${source:Package}/${source:Version}/\n' \
    "${packages[@]}" | sort -u
} >"$licences/SOURCES.txt"
