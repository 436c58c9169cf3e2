//go:build lab && catalogue

package labtest

import (
	"fmt"
	"os"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// slowDisk delays each read and each write of the export's disk by that many milliseconds.
func slowDisk(read, write int) string {
	return fmt.Sprintf(`modprobe dm_delay; sync; echo 1 >/proc/sys/vm/drop_caches
		dmsetup reload export --table "0 $(blockdev --getsz /dev/vdb) delay /dev/vdb 0 %d /dev/vdb 0 %d"
		dmsetup resume --noudevsync export`, read, write)
}

// inBackground keeps that many copies of a command going until the lab ends.
func inBackground(copies int, command string) string {
	return fmt.Sprintf("\nfor i in $(seq %d); do (while :; do %s; done) </dev/null &>/dev/null & done\n", copies, command)
}

const (
	awaitReads  = `until awk '$1 == "READ:" {exit $2 < 20}' /proc/self/mountstats; do sleep 0.2; done`
	awaitWrites = `until awk '$1 == "WRITE:" {exit $2 < 2}' /proc/self/mountstats; do sleep 0.2; done`
	fourReaders = "fio --name=flood --thread --numjobs=4 --filename=/mnt/ib/big --direct=1 --bs=1M --loops=999"
	smallWrites = "dd if=/dev/zero of=/mnt/ib/load$i bs=4k count=1000 oflag=direct"
)

// holdThreads has a client on the server itself keep its one thread waiting for another disk.
var holdThreads = `modprobe --all loop dm_delay; truncate -s 32M /run/disk; mke2fs -q -t ext2 /run/disk
	dmsetup create other --noudevsync --table "0 65536 delay $(losetup -f --show /run/disk) 0 30"; dmsetup mknodes
	mount --mkdir /dev/mapper/other /other; exportfs -o rw,no_root_squash,fsid=7 127.0.0.1:/other
	mount --mkdir -t nfs -o vers=3,nolock 127.0.0.1:/other /mnt/ib; rpc.nfsd 1` + inBackground(2, smallWrites) + awaitWrites

var slowdowns = []struct {
	name, server, client string
	args                 []string
	// code is the verdict's on the client, and serverCode that of a run on the server, if one is made.
	code, serverCode string
}{
	{name: "healthy", args: ofFile},
	{name: "latency", server: "tc qdisc add dev eth0 root netem delay 20ms limit 100000", args: ofFile, code: "network.latency"},
	{name: "cap", server: "tc qdisc add dev eth0 root tbf rate 10mbit burst 32kb limit 32mb", args: ofFile, code: "network.bandwidth"},
	{name: "disk", server: slowDisk(80, 80), args: ofFile, code: "data.slow-storage"},
	{name: "commits", server: slowDisk(0, 60), args: ofMount, code: "data.slow-commits"},
	{name: "threads", server: holdThreads, args: ofFile, code: "rpc.busy-threads", serverCode: "rpc.busy-threads"},
	{
		name: "passive-commits", server: slowDisk(0, 100), client: inBackground(1, smallWrites) + awaitWrites,
		args: []string{lab.Mount, "--passive"}, code: "nfs.slow-calls", serverCode: "data.slow-commits",
	},
	{
		name: "read-ahead", client: "echo 4 >/sys/class/bdi/$(mountpoint -d /mnt/ib)/read_ahead_kb",
		args: ofFile, code: "nfs.small-read-ahead",
	},
	{
		name: "credits", server: "sysctl sunrpc.svc_rdma.max_requests=4",
		client: "umount /mnt/ib; mount -t nfs -o vers=4.1,proto=rdma,port=20049 " + lab.Export + " /mnt/ib",
		args:   ofFile, code: "rpc.few-credits",
	},
	{name: "client-cpu", client: inBackground(4, ":"), args: ofFile, code: "nfs.client-cpu"},
	{
		name: "flood", client: inBackground(1, fourReaders) + awaitReads,
		args: ofFile, code: "nfs.busy-mount",
	},
}

func TestSlowdowns(t *testing.T) {
	t.Parallel()
	for _, s := range slowdowns {
		t.Run(s.name, func(t *testing.T) {
			l := New(t)
			l.Server.Must(t, s.server)
			l.Client.Must(t, s.client)
			diagnose := func(g Guest, name, code string, args ...string) {
				o := g.Diagnose(t, append([]string{"--save", savedOnGuest}, args...)...)
				if t.Log(o); string(o.Verdict.Code) != code || o.Verdict.Status == diagnosis.StatusUnknown {
					t.Errorf("on %s, want %q", name, code)
				}
				if *record {
					check(t, os.WriteFile("../../doctor/testdata/slow/"+name+".tar.gz", g.Get(t, savedOnGuest), 0o644))
				}
			}
			diagnose(l.Client, s.name, s.code, s.args...)
			if s.serverCode != "" {
				diagnose(l.Server, s.name+"-server", s.serverCode)
			}
		})
	}
}
