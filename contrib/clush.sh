#!/bin/sh
# clush.sh 'node[01-64]'    Diagnoses the hosts with ClusterShell, and compares them.
clush -n -u 60 -w "${1:?give the hosts}" nfsrdma-doctor diagnose --passive -o json 2>&1 | nfsrdma-doctor fleet - --hosts "$(nodeset -f "$1")"
