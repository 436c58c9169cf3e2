#!/usr/bin/env bash
# image.sh DIRECTORY
# Builds the guests' disk (root.img) and, for each kernel series, SERIES/vmlinuz and SERIES/drivers.cpio.
# Needs root. The cache is keyed by this file's content, so every edit builds a new image.
set -euo pipefail

out=$1
tree=$out/tree
suite=bookworm
packages=(
	busybox-static kmod mount procps netbase dmsetup e2fsprogs pciutils xz-utils
	iproute2 iputils-ping ethtool nftables socat
	rdma-core ibverbs-providers ibverbs-utils rdmacm-utils infiniband-diags perftest
	nfs-common nfs-kernel-server
	fio strace time jq python3 sosreport
	openssh-client openssh-server ansible-core clustershell
)

# Runs inside mmdebstrap, whose apt knows the guests' suite whatever the host runs.
download_kernels() {
	export APT_CONFIG=$MMDEBSTRAP_APT_CONFIG
	local series meta
	for series in 6.1 6.12; do
		meta=linux-image-$series-amd64
		[ "$series" != 6.1 ] || meta=linux-image-amd64
		mkdir "$out/$series"
		(cd "$out/$series" && apt-get -qq -o APT::Sandbox::User=root download \
			"$(apt-cache depends "$meta" | grep -o 'linux-image-[0-9].*-amd64' | tail -1)")
	done
}

# Unpacking a kernel is much quicker than installing it, and leaves out drivers that no guest needs.
unpack_kernel() {
	local dir=$out/$1 modules release
	mkdir "$dir/deb"
	dpkg-deb --fsys-tarfile "$dir"/*.deb | tar -x -C "$dir/deb" --exclude=kernel/sound \
		--exclude=kernel/drivers/{gpu,media,iio,comedi,staging,usb,input,hid,hwmon,net/wireless}
	mv "$dir"/deb/boot/vmlinuz-* "$dir/vmlinuz"
	mv "$dir"/deb/boot/config-* "$tree/boot/"
	modules=$(find "$dir/deb" -type d -path '*/lib/modules/*' -prune)
	release=$(basename "$modules")
	mv "$modules" "$tree/usr/lib/modules/"
	depmod --basedir "$tree" "$release"

	# What it takes to mount the disk, numbered in the order of loading.
	local count=10 verb file
	mkdir -p "$dir/early/drivers"
	cp "$tree/bin/busybox" "$dir/early/"
	while read -r verb file _; do
		if [ "$verb" = insmod ] && ! compgen -G "$dir/early/drivers/??-${file##*/}" >/dev/null; then
			cp "$file" "$dir/early/drivers/$((count++))-${file##*/}"
		fi
	done < <(modprobe --dirname "$tree" --set-version "$release" --show-depends --all crc32c_generic ext4 virtio_pci virtio_blk)
	(cd "$dir/early" && find . | cpio --quiet --create --format=newc) >"$dir/drivers.cpio"
	rm -r "$dir"/{deb,early,*.deb}
}

if [ "${2:-}" = download-kernels ]; then
	download_kernels
	exit
fi

# The host's mirrors where they carry the suite, otherwise mmdebstrap's default.
mirrors=()
for list in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources; do
	if grep -qs "^[^#]*$suite" "$list"; then mirrors+=("$list"); fi
done

mmdebstrap --quiet --mode=root --variant=apt --architectures=amd64 --include="${packages[*]}" \
	--aptopt="$(apt-config dump Acquire::Check-Valid-Until Acquire::Check-Date Acquire::http Acquire::https; echo 'Acquire::Retries "3";')" \
	--dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/'{doc,man,locale}'/*' \
	--customize-hook="bash ${0@Q} ${out@Q} download-kernels" \
	"$suite" "$tree" "${mirrors[@]}"

# Nothing of the host's set-up stays in the guests.
rm -rf "$tree"/etc/apt/{sources.list*,apt.conf.d/99mmdebstrap} "$tree"/etc/dpkg/dpkg.cfg.d/99mmdebstrap
truncate --size=0 "$tree"/etc/{resolv.conf,hostname}

chroot "$tree" useradd --uid 1000 --create-home --shell /bin/bash tester
# Root may log in from either guest to the other, for the tools that run a command on many hosts.
install -d -m 700 "$tree/root/.ssh"
chroot "$tree" ssh-keygen -q -t ed25519 -N '' -C lab -f /root/.ssh/id_ed25519
cp "$tree"/root/.ssh/{id_ed25519.pub,authorized_keys}
echo "* $(cut -d' ' -f1,2 "$tree/etc/ssh/ssh_host_ed25519_key.pub")" >"$tree/root/.ssh/known_hosts"

mkdir -p "$tree/usr/lib/modules"
unpack_kernel 6.1 &
first=$!
unpack_kernel 6.12
wait "$first"

mke2fs -q -t ext4 -O ^has_journal -E lazy_itable_init=0 -d "$tree" "$out/root.img" 4G
rm -rf "$tree"
chown -R --reference="$out" "$out"
