#!/bin/sh
# pdsh.sh 'node[01-64]'    Diagnoses the hosts with pdsh, and compares them.
pdsh -u 60 -w "${1:?give the hosts}" nfsrdma-doctor diagnose --passive -o json 2>&1 | nfsrdma-doctor fleet - --hosts "$1"
