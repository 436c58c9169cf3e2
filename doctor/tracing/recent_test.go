package tracing

import (
	"io"
	"testing"
	"time"
)

func TestReadRecentGivesOnlyWhatNoCPUHasOverwritten(t *testing.T) {
	const (
		old    = "  dd-7 [000] .....  10.000000: rpc_request: task:1@1 nfsv4 READ (sync)\n"
		early  = "  dd-7 [000] .....  80.000000: rpc_request: task:2@1 nfsv4 READ (sync)\n"
		recent = "  dd-7 [001] d..1.  95.500000: rpc_request: task:3@1 nfsv4 READ (sync)\n"
	)
	for overrun, want := range map[string]string{"0": early + recent, "12": recent} {
		f := newFiles(t, map[string]string{
			"tracing_on":         "1",
			"trace":              "# tracer: nop\n" + old + early + "##### CPU 1 buffer started ####\n" + recent,
			"per_cpu/cpu0/stats": "overrun: 0\ncommit overrun: 0\noldest event ts:    10.000000\nnow ts:   100.000000\n",
			"per_cpu/cpu1/stats": "overrun: " + overrun + "\noldest event ts:    95.500000\nnow ts:   100.000000\n",
		})
		f.must(ReadRecent(f.dir, 30*time.Second, func(lines io.Reader) error {
			f.want(map[string]string{"tracing_on": "0"})
			got, err := io.ReadAll(lines)
			if string(got) != want {
				t.Errorf("with an overrun of %s, got\n%s", overrun, got)
			}
			return err
		}))
		f.want(map[string]string{"tracing_on": "1", "trace": ""})
	}
}
