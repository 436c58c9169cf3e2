package doctor

import (
	"context"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/worker"
)

const textfileLabel = "textfile"

// Publish replaces the file by one that everybody may read. It returns within seconds, whatever hangs.
func (d *Destination) Publish(ctx context.Context, content []byte) error {
	err := errNoAnswer
	if len(worker.Stuck(textfileLabel)) == 0 {
		err = write(ctx, saveRequest{d.Path, content, 0o644}, textfileLabel, saveStep)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", d.Name, err)
	}
	return nil
}
