#!/bin/bash
# Records the traces beside this script again: record.sh LAB-PROGRAM KERNEL [SCENARIO...]
# shellcheck disable=SC2016 # The guests expand these scripts.
set -euo pipefail
lab=$1 kernel=$2
shift 2
out=$(dirname "$0")

# Whole groups, as a user would enable them.
everything='rpcrdma sunrpc rdma_cma ib_cma nfs nfs4 nfsd'
# The events of docs/traces.md.
story='rdma_cma ib_cma sunrpc/rpc_{request,task_end,call_rpcerror,connect_status} sunrpc/xprt_{transmit,retransmit,disconnect_*}
	sunrpc/svc_{process,authenticate,stats_latency} rpcrdma/svcrdma_wc_{write,read,reply}_flush
	rpcrdma/*{err,_error,_failed}* rpcrdma/xprtrdma_{chunk_*,decode_seg,reply,connect,disconnect,wc_*}
	nfs*/*_xdr_status nfs/nfs_{pgio_error,readpage_short} nfsd/nfsd_{read_done,write_done,*_err}'
mount='timeout -s KILL 8 mount -t nfs -o vers=4.2,proto=rdma,port=20049,retry=0 192.0.2.1:/export /mnt/ib'
big='dd if=/mnt/ib/big of=/dev/null iflag=direct status=none'

# record NAME FAULT EVENTS SECONDS CLIENT-SCRIPT: the script may hang, so it gets that many seconds.
record() {
	[[ -z $only || " $only " == *" $1 "* ]] || return 0
	local start="cd /sys/kernel/tracing
		for e in ${3//$'\n'/ }; do for f in events/\$e/enable; do [ ! -e \$f ] || echo 1 >\$f; done; done"
	local stop='echo 0 >/sys/kernel/tracing/tracing_on; cat /sys/kernel/tracing/trace | gzip -9n >/tmp/trace.gz'
	"$lab" -kernel "$kernel" -bin /bin/true "inject $2" "server $start" "client $start" \
		"client ( $5; touch /tmp/done ) &>/tmp/out & for i in \$(seq $4); do [ -e /tmp/done ] || sleep 1; done; cat /tmp/out" \
		"client $stop" "server $stop" \
		"get client /tmp/trace.gz $out/$1-client-$kernel.gz" "get server /tmp/trace.gz $out/$1-server-$kernel.gz"
}

only=$*
record healthy healthy "$everything" 30 "umount /mnt/ib; $mount; ls /mnt/ib/missing; cat /mnt/ib/small; $big bs=256K count=2
	dd if=/dev/zero of=/mnt/ib/new bs=64K count=2 oflag=direct status=none; rm /mnt/ib/new; umount /mnt/ib
	mount -t nfs -o vers=3,proto=rdma,port=20049 192.0.2.1:/export /mnt/ib; ls /mnt/ib/missing; $big bs=64K count=1; umount /mnt/ib"
record no-listener no-listener "$story" 10 "$mount"
record no-route route-not-rdma "$story" 10 "$mount"
record firewall firewall-4791 "$story" 10 "$mount"
record cable cable-pulled "$story" 25 "cat /mnt/ib/small"
record mtu mtu-switch-small "$story" 25 "cat /mnt/ib/small; $big bs=512 count=1; $big bs=64K count=1"
record disk server-disk-eio "$story" 20 "$big bs=1M"
record full export-full "$story" 20 "dd if=/dev/zero of=/mnt/ib/small bs=64K count=4 oflag=direct conv=notrunc"
record denied export-denied "$story" 10 "$mount"
record stale stale-handle "$story" 10 "ls /mnt/ib; touch /mnt/ib/x"
