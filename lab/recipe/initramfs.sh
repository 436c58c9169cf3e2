#!/busybox sh
# shellcheck shell=sh
# The initramfs's /init: mounts the disk, copies the lab's own programs onto it and hands over.
set -e
for driver in /drivers/*; do /busybox insmod "$driver"; done
/busybox mkdir -p /dev /disk
/busybox mount -t devtmpfs devtmpfs /dev
/busybox mount -t ext4 -o noatime /dev/vda /disk
/busybox cp /lab-init /lab-agent /disk/usr/sbin/
exec /busybox switch_root /disk /usr/sbin/lab-init
