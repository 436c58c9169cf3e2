//go:build lab

package labtest

// observations are bash functions that see the lab's state with stock tools, never with the product.
const observations = `
says() { local text; text=$("${@:2}" 2>&1) || true; grep -Eq -- "$1" <<<"$text" || { echo "$text"; return 1; }; }
not() { ! "$@"; }
hangs() { local status=0; timeout --foreground -s KILL 2 "$@" >/dev/null || status=$?; [ $status = 137 ]; }
read_direct=(dd if=/mnt/ib/big of=/dev/null iflag=direct count=1 status=none)
write_direct=(dd if=/dev/zero of=/mnt/ib/written oflag=direct count=1 status=none)
mount_rdma=(mount -t nfs -o vers=4.2,proto=rdma,port=20049,retry=0 192.0.2.1:/export /mnt/ib)
serves_tcp() { rpcinfo -T tcp 192.0.2.1 nfs 3; }
pings() { ping -c 1 -W 2 "$@" 192.0.2.1; }
chunks() { awk '$1 == "xprt:" && $2 == "rdma" { n += $13 + $14 } END { print n + 0 }' /proc/self/mountstats; }
carries_data() {
	local before; before=$(chunks)
	"${read_direct[@]}" bs=256K && "${write_direct[@]}" bs=256K && rm /mnt/ib/written && (($(chunks) >= before + 2))
}
`
