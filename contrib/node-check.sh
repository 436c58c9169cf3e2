#!/bin/sh
# node-check.sh [OPTION...]    A health check for a batch system. The options go to diagnose.
#
# It fails only for a fault that lies on this node: a dead server must not take the whole cluster out
# of service. For NHC, in nhc.conf:
#
#   * || check_cmd_output -t 15 -M %L -m '!/^nfsrdma-doctor:/' /usr/share/nfsrdma-doctor/contrib/node-check.sh
PATH=$PATH:/usr/local/bin:/usr/bin:/bin

metrics=$(nfsrdma-doctor diagnose --passive --timeout 10 -o prometheus "$@")
status=$?
verdict=$(echo "$metrics" | grep '^nfsrdma_doctor_verdict_info')
case $status:$verdict in
2:*'confidence="possible"'*) ;;
2:*'side="client"'*)
	echo "nfsrdma-doctor: $(echo "$verdict" | sed 's/.*code="\([^"]*\)".*/\1/')"
	exit 1
	;;
esac
echo "ok: no fault was found on this node (diagnose exited with $status)"
