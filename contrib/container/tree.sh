#!/usr/bin/env bash
# tree.sh PROGRAM DIRECTORY
# Lays out the image's files: the program, and this Debian host's RDMA libraries with all that they load.
set -euo pipefail

program=$1 tree=$2
install -D "$program" "$tree/usr/bin/nfsrdma-doctor"
install -d "$tree"/{dev,proc,run,sys}
install -d -m 1777 "$tree/tmp"

# The program loads these at run time, so ldd does not list them.
loaded=(/usr/lib/*-linux-gnu/{libibverbs.so.1,librdmacm.so.1,libgcc_s.so.1,libibverbs/*.so})
mapfile -t needed < <(ldd "$program" "${loaded[@]}" | grep -oP '/\S+(?= \(0x)' | sort -u)
cp --parents --dereference --recursive --target-directory "$tree" "${loaded[@]}" /etc/libibverbs.d
cp --parents --dereference --target-directory "$tree" "${needed[@]}"
for licence in /usr/share/doc/{libc6,libgcc-s1,libibverbs1,librdmacm1,ibverbs-providers,libnl-3-200}/copyright; do
	[ ! -e "$licence" ] || cp --parents --dereference --target-directory "$tree" "$licence"
done
