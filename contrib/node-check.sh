#!/bin/sh
# node-check.sh [OPTION...]    A health check for a batch system. The options go to diagnose.
#
# It fails only for a fault that lies on this node: a dead server must not take the whole cluster out
# of service. A mount of fstab that is missing counts as the node's, since jobs would write to its own disk.
# Where it cannot tell, it prints "unknown" and does not fail the node either.
# For NHC, in nhc.conf:
#
#   * || check_cmd_output -t 15 -M %L -m '!/^nfsrdma-doctor:/' /usr/share/nfsrdma-doctor/contrib/node-check.sh
PATH=$PATH:/usr/local/bin:/usr/bin:/bin

# NHC fails a node whose check is late, and a starved host can miss the program's own deadline. So the run is
# cut off before NHC's 15 s, unless the caller has chosen the time.
limit=12
case " $*" in *' --timeout'*) limit=0 ;; esac
metrics=$(timeout -k 1 $limit nfsrdma-doctor diagnose --passive --timeout 10 -o prometheus "$@")
status=$?
verdict=$(echo "$metrics" | grep '^nfsrdma_doctor_verdict_info')
code=$(echo "$verdict" | sed -n 's/.*code="\([^"]*\)".*/\1/p')
mount=$(echo "$metrics" | sed -n '/^nfsrdma_doctor_finding{code="'"$code"'"/s/.*target="\([^"]\{1,\}\)".*/\1/p' | head -n 1)
blocked=$(echo "$metrics" | awk '/^nfsrdma_doctor_blocked_tasks/ { n += $NF } END { if (n) print "; tasks blocked on NFS: " n }')
case $status:$verdict in
2:*'confidence="possible"'*) ;;
2:*'side="client"'*)
	printf 'nfsrdma-doctor: %s\n' "$code${mount:+ on $mount}$blocked"
	exit 1
	;;
[01]:?* | 2:*'side="server"'*)
	echo "ok: no fault was found on this node (diagnose exited with $status)$blocked"
	exit 0
	;;
esac
echo "unknown: cannot tell whether this node is sound (diagnose exited with $status${code:+: $code})$blocked"
