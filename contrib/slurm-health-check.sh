#!/bin/sh
# Drains a node that node-check.sh fails. Resuming it is left to you. In slurm.conf:
#
#   HealthCheckProgram=/usr/share/nfsrdma-doctor/contrib/slurm-health-check.sh
#   HealthCheckInterval=300
#   HealthCheckNodeState=ANY,CYCLE
export PATH="$PATH:/usr/local/bin:/usr/bin:/bin"
node=${SLURMD_NODENAME:-$(hostname -s)}

reason=$("$(dirname "$0")/node-check.sh")
case $reason in
nfsrdma-doctor:*)
	# A node that is out of service already keeps the reason that it was given.
	scontrol show node "$node" | grep -q 'Reason=' || scontrol update NodeName="$node" State=DRAIN Reason="$reason"
	;;
esac
