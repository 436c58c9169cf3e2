#!/bin/sh
# salloc -N 64 srun.sh    Diagnoses the nodes of a Slurm allocation, and compares them.
nodes=${SLURM_JOB_NODELIST:?run this under salloc or sbatch}
# The working directory may be on the mount that hangs, and one node's fault must not end the others' runs.
srun --label --chdir=/ --ntasks="$SLURM_JOB_NUM_NODES" --ntasks-per-node=1 --kill-on-bad-exit=0 --wait=0 --time=2 \
	nfsrdma-doctor diagnose --passive -o json 2>&1 | nfsrdma-doctor fleet - --hosts "$nodes"
