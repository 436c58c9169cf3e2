#!/usr/bin/env bash
# siw.sh DIRECTORY RELEASE
# Builds Soft-iWARP, which Debian's kernels leave out, for the kernel of that release into DIRECTORY/files.tar.
# The packages are only unpacked, so it needs no root.
set -euo pipefail

out=$1 release=$2
headers=linux-headers-$release
series=$(grep -oP '^\d+\.\d+' <<<"$release")
mkdir -p "$out"/work/{siw,root/opt/siw}
cd "$out/work"

if ! record=$(apt-cache show --no-all-versions "$headers"); then
	echo "Debian no longer has $headers. Remove the lab's cache to get its newest kernels." >&2
	exit 1
fi
version=$(grep -oP '^Version: \K.*' <<<"$record")
mapfile -t parts < <(grep '^Depends:' <<<"$record" | grep -oP 'linux-(headers|kbuild)-[^ ,]+')
packages=("$headers" "linux-source-$series" "${parts[@]}")
apt-get -qq -o "APT::Sandbox::User=$(id -un)" download "${packages[@]/%/=$version}"
for package in ./*.deb; do
	dpkg-deb --extract "$package" .
done

tar -C siw --strip-components=5 -xf "usr/src/linux-source-$series.tar.xz" \
	"linux-source-$series/drivers/infiniband/sw/siw"
# The Makefile names the common headers by the path that they would be installed at.
sed -i "s,\([ =]\)/usr/src/,\1$PWD/usr/src/,g" "usr/src/$headers/Makefile"
make --jobs "$(nproc)" -C "usr/src/$headers" "M=$PWD/siw" CONFIG_RDMA_SIW=m CONFIG_DEBUG_INFO_BTF_MODULES= modules

objcopy --strip-debug siw/siw.ko root/opt/siw/siw.ko
tar -C root --owner=0 --group=0 -cf "$out/files.tar" opt/siw
rm -rf "$out/work"
