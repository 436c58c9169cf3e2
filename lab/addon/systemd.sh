#!/usr/bin/env bash
# systemd.sh DIRECTORY
# Unpacks Debian's systemd into DIRECTORY/files.tar, set up to boot beside a guest's own process 1.
set -euo pipefail

out=$1
mkdir -p "$out"/work/root/{usr/local/bin,etc/systemd/system}
cd "$out/work"

apt-get -qq -o "APT::Sandbox::User=$(id -un)" download systemd libsystemd-shared libfdisk1 libip4tc2 libapparmor1
for package in ./*.deb; do
	dpkg-deb --extract "$package" root
done
cd root
cp -a bin lib usr/ # In the guests these two are links.
rm -rf bin lib usr/share

# The lab has set the guest's devices and settings up itself. The rest would only take time.
for unit in systemd-{udevd,udev-trigger,sysctl,modules-load,remount-fs,tmpfiles-setup,tmpfiles-setup-dev}.service \
	systemd-udevd-{control,kernel}.socket {ssh,e2scrub_reap,ldconfig,modprobe@,nfs-blkmap}.service getty.target \
	{apt-daily,apt-daily-upgrade,dpkg-db-backup,e2scrub_all,fstrim}.timer; do
	ln -s /dev/null "etc/systemd/system/$unit"
done
# Without an ID this would be a first boot, which enables every unit.
echo 1ab00000000000000000000000000001 >etc/machine-id

cat >usr/local/bin/systemctl <<'SCRIPT'
#!/bin/sh
exec nsenter --target "$(pgrep --oldest --exact systemd)" --pid --mount /usr/bin/systemctl "$@"
SCRIPT
chmod +x usr/local/bin/systemctl

tar --owner=0 --group=0 -cf "$out/files.tar" etc usr
rm -rf "$out/work"
