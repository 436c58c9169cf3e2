package doctor

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// iostat lays a report out as nfs-utils 2.6 does. A row is calls a second, KiB a call, round trip and queue in ms.
func iostat(read, write [4]float64) string {
	text := "\nnfs1:/export mounted on /data:\n\n           ops/s       rpc bklog\n         210.000           0.000\n\n"
	for i, row := range [][4]float64{read, write} {
		text += fmt.Sprintf("%-16s%8s%16s%16s%16s%16s%16s%16s%16s\n", []string{"read:", "write:"}[i],
			"ops/s", "kB/s", "kB/op", "retrans", "avg RTT (ms)", "avg exe (ms)", "avg queue (ms)", "errors")
		text += fmt.Sprintf("%24.3f%16.3f%16.3f%16s%16.3f%16.3f%16.3f%16s\n",
			row[0], row[0]*row[1], row[1], "0 (0.0%)", row[2], row[2]+row[3]+0.05, row[3], "0 (0.0%)")
	}
	return text
}

func mountstats(age int, read, getattr string) string {
	return fmt.Sprintf(`$ cat /proc/self/mountstats
device nfs1:/export mounted on /data with fstype nfs4 statvers=1.1
	opts:	rw,vers=4.2,rsize=1048576,wsize=1048576,namlen=255,hard,proto=rdma,port=20049
	age:	%d
	xprt:	rdma 0 0 1 0 0 900 900 0 900 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8 0 0 0
	per-op statistics
	        READ: %s
	     GETATTR: %s
`, age, read, getattr)
}

const (
	rdmaMount = "$ mount -o rdma nfs1:/export /data\n"
	slowCopy  = "4000000 bytes (4.0 MB) copied, 8.0 s, 500 kB/s\n"
	fioRun    = `$ fio --name=t --directory=/data --rw=randread --bs=4k --direct=1 %s
t: (g=0): rw=randread, bs=(R) 4096B-4096B, (W) 4096B-4096B, (T) 4096B-4096B, ioengine=psync, iodepth=1
fio-3.33
Starting 1 process

t: (groupid=0, jobs=1): err= 0: pid=811: Tue Mar  5 10:11:12 2024
  read: IOPS=5, BW=20.0KiB/s (20.5kB/s)(600KiB/30001msec)

Run status group 0 (all jobs):
   READ: bw=20.0KiB/s (20.5kB/s), 20.0KiB/s-20.0KiB/s (20.5kB/s-20.5kB/s), io=600KiB (614kB), run=30001-30001msec
`
)

func TestPastedSpeeds(t *testing.T) {
	idle, quick := [4]float64{}, [4]float64{40, 4, 0.3, 0.01}
	before := mountstats(100, "100 100 0 20000 409600 1 30 35 0", "50 50 0 9000 12000 0 10 12 0")
	for name, c := range map[string]struct{ text, status, code, says string }{
		"nfsiostat, slow reads":   {iostat(quick, quick) + iostat([4]float64{8, 4, 120, 0.02}, quick), "warning", "data.slow-storage", "120 ms"},
		"nfsiostat, slow writes":  {iostat(quick, [4]float64{4, 4, 250, 0.02}), "warning", "data.slow-commits", "250 ms"},
		"nfsiostat, both slow":    {iostat([4]float64{4, 4, 800, 0}, [4]float64{4, 4, 900, 0}), "warning", "nfs.slow-calls", "900 ms"},
		"nfsiostat, a long queue": {iostat([4]float64{200, 128, 1, 300}, idle), "warning", "rpc.few-credits", "300 ms"},
		"nfsiostat, history":      {iostat([4]float64{8, 4, 500, 0}, quick) + iostat(quick, quick), "ok", "", ""},
		"nfsiostat, write-back":   {iostat(idle, idle) + iostat(idle, [4]float64{3000, 1024, 4, 900}), "ok", "", ""},
		"nfsiostat, one stream":   {iostat(idle, idle) + iostat([4]float64{4000, 128, 0.2, 0}, idle), "ok", "nfs.single-stream", "128 KiB"},
		"nfsiostat, wrapped": {
			strings.NewReplacer("avg exe", "avg\nexe", "%)", "%)\n").Replace(iostat(quick, [4]float64{4, 4, 250, 0.02})),
			"warning", "data.slow-commits", "250 ms",
		},
		"an old nfsiostat": {
			"nfs1:/export mounted on /data:\nread:  ops/s\t kB/s\t kB/op\tretrans\tavg RTT (ms)\tavg exe (ms)\n" +
				"\t 2.000\t 8.500\t 4.250\t 0 (0.0%)\t 480.000\t 480.100\n", "warning", "nfs.slow-calls", "480 ms",
		},
		"the mountstats program": {
			"Stats for nfs1:/export mounted on /data:\n\nWRITE:\n\t900 ops (60%) \n" +
				"\tavg bytes sent per op: 4300\tavg bytes received per op: 160\n" +
				"\tbacklog wait: 0.010000 \tRTT: 310.000000 \ttotal execute time: 310.100000 (milliseconds)\n" +
				"GETATTR:\n\t600 ops (40%) \n\tavg bytes sent per op: 180\tavg bytes received per op: 240\n" +
				"\tbacklog wait: 0.010000 \tRTT: 0.200000 \ttotal execute time: 0.250000 (milliseconds)\n",
			"warning", "data.slow-commits", "310 ms",
		},
		"two mountstats, slow": {
			before + mountstats(110, "125 125 0 25000 512000 1 10030 10040 0", "60 60 0 10800 14400 0 12 15 0"),
			"warning", "data.slow-storage", "400 ms",
		},
		"two mountstats, quick": {
			before + mountstats(110, "900 900 0 25000 3686400 1 270 300 0", "60 60 0 10800 14400 0 12 15 0"), "ok", "", "",
		},
		"dd, one stream": {
			rdmaMount + "$ dd if=/data/f of=/dev/null bs=1M\n8000000000 bytes (8.0 GB, 7.5 GiB) copied, 8 s, 1.0 GB/s\n",
			"ok", "nfs.single-stream", "1 GB/s",
		},
		"dd, in German": {
			rdmaMount + "$ dd if=/data/f of=/dev/null bs=1M\n4000000 Bytes (4,0 MB, 3,8 MiB) kopiert, 8,0 s, 500 kB/s\n",
			"warning", "nfs.slow-calls", "500 kB/s",
		},
		"dd, synchronous": {
			rdmaMount + "$ dd if=/dev/zero of=/data/f bs=4k count=100 oflag=dsync\n100+0 records in\n100+0 records out\n" +
				"409600 bytes (410 kB, 400 KiB) copied, 30.0 s, 13.7 kB/s\n", "warning", "data.slow-commits", "300 ms",
		},
		"dd, as fast as the disk": {
			rdmaMount + "$ dd if=/data/f of=/dev/null bs=1M\n1800000000 bytes (1.8 GB) copied, 10.0 s, 180 MB/s\n" +
				"$ dd if=/export/f of=/dev/null bs=1M\n2000000000 bytes (2.0 GB) copied, 10.0 s, 200 MB/s\n",
			"ok", "data.slow-storage", "200 MB/s",
		},
		"dd, elsewhere": {
			rdmaMount + "$ dd if=/database/f of=/dev/null bs=1M\n4000000 bytes (4.0 MB) copied, 8.0 s, 500 kB/s\n", "unknown", "", "",
		},
		"dd, elsewhere and with no prompt": {
			rdmaMount + "$ sh test.sh\ndd count=4 bs=1M if=/tmp/f of=/dev/null\n" + slowCopy, "unknown", "", "",
		},
		"dd, into a pipe": {rdmaMount + "$ dd if=/data/f bs=1M | gzip >f.gz\n" + slowCopy, "unknown", "", ""},
		"dd, on two lines": {
			rdmaMount + "$ dd if=/dev/zero \\\n> of=/data/f bs=1M count=4\n" + slowCopy, "warning", "nfs.slow-calls", "writes /data",
		},
		"dd, in Chinese": {
			rdmaMount + "$ dd if=/data/f of=/dev/null bs=1M\n4000000字节(4.0 MB)已复制，8.0 秒，500 kB/秒\n",
			"warning", "nfs.slow-calls", "500 kB/s",
		},
		"fio, throttled by its job file": {
			rdmaMount + "$ cat t.fio\n[t]\nrate=20k\n" + fmt.Sprintf(fioRun, "t.fio"), "unknown", "", "",
		},
		"fio, slow":      {rdmaMount + fmt.Sprintf(fioRun, ""), "warning", "nfs.slow-calls", "200 ms"},
		"fio, throttled": {rdmaMount + fmt.Sprintf(fioRun, "--rate=20k"), "unknown", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			reader := parsers.Rules{}.NewReader()
			if err := reader.Read("paste", "", strings.NewReader(c.text)); err != nil {
				t.Fatal(err)
			}
			r := Judge(reader.Hosts()...)
			var code, title string
			if len(r.Findings) > 0 {
				code, title = r.Findings[0].Code, r.Findings[0].Title
			}
			if string(r.Verdict.Status) != c.status || code != c.code || !strings.Contains(title, c.says) {
				t.Errorf("got %s, %s: %s", r.Verdict.Status, code, title)
			}
		})
	}
}
