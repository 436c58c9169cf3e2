// Package nfsrdma observes, tests and judges NFS over RDMA itself: the layers rpc, nfs and data, and what a
// connection to the server shows of those below.
//
// [Mounts], [Locate], [ObserveClient] and [ObserveServer] read the files of a host, or of a copy of one, and
// send nothing. [Probe] and [Ping] call a server with an NFS client that runs in user space. [Verify] reads a
// file back through the kernel's mount. They return facts, which the packages below judge.
//
// A call on a dead mount, a dead adapter or a hung nfsd can stay in the kernel and keep the process from
// exiting: examine a live host from a process that can be abandoned.
package nfsrdma
