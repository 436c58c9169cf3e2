package live

import (
	"context"
	"os"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/kmsg"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
)

const (
	rawLabel = "raw"
	rawLimit = 4 * time.Second
	rawGrace = 100 * time.Millisecond
)

var rawJob = worker.Define("raw", func(_ context.Context, host *facts.Host, publish func(bundle.File)) error {
	if log, err := kmsg.Open("/"); err == nil {
		publish(bundle.KernelLog(log, host))
		log.Close()
	}
	bundle.ReadRaw(os.DirFS("/"), host, publish)
	return nil
})

// RawSources returns what it can read in time of this host's raw sources, for a bundle.
func RawSources(ctx context.Context, host *facts.Host) (files []bundle.File) {
	if len(worker.Stuck(rawLabel)) > 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rawLimit)
	defer cancel()
	host = host.Setup()
	rawJob.Run(ctx, &facts.Host{Devices: host.Devices, Network: host.Network}, worker.Options[bundle.File]{
		Label: rawLabel, Grace: rawGrace, OnState: func(f bundle.File) { files = append(files, f) },
	})
	return files
}
