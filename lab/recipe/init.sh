#!/bin/bash
# Process 1 of a guest. It starts the agent, through which the host does the rest, and reaps orphans.
set -e
export HOME=/root LANG=C.UTF-8 PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin
while read -r type dir; do
	mount --mkdir -t "$type" "$type" "$dir"
done <<MOUNTS
proc /proc
sysfs /sys
devtmpfs /dev
devpts /dev/pts
tmpfs /dev/shm
tmpfs /run
tracefs /sys/kernel/tracing
debugfs /sys/kernel/debug
MOUNTS
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
modprobe virtio_console
lab-agent
