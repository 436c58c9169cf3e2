package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// orphanGrace is how long a worker whose supervisor died may take to clean up.
const orphanGrace = time.Minute

// Main does the job and exits if this process was started as a worker, and returns otherwise.
// Call it first in main, and in the TestMain of tests that run jobs.
func Main() {
	if len(os.Args) != 3 || os.Args[1] != workerFlag {
		return
	}
	// Descriptor 3, as the RDMA libraries print on the standard ones.
	out := &lineWriter{to: os.NewFile(3, "supervisor")}
	if err := serve(os.Args[2], out); err != nil {
		out.write(errorLine, err.Error())
	}
	out.write(doneLine, nil)
	os.Exit(0)
}

func serve(name string, out *lineWriter) error {
	job := jobs[name]
	if job == nil {
		return fmt.Errorf("no job is called %q", name)
	}
	var o order
	if err := json.NewDecoder(os.Stdin).Decode(&o); err != nil {
		return err
	}
	setLabel(o.Label)

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		if left := time.Until(o.Deadline); left.Abs() < time.Second/10 {
			time.Sleep(left + time.Millisecond) // let the job see a deadline, not an interruption
		}
		cancel()
		time.Sleep(orphanGrace)
		os.Exit(1)
	}()
	if !o.Deadline.IsZero() {
		var cancelDeadline context.CancelFunc
		ctx, cancelDeadline = context.WithDeadline(ctx, o.Deadline)
		defer cancelDeadline()
	}
	return job(ctx, o.Request, func(state any) { out.write(stateLine, state) })
}

type lineWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lineWriter) write(kind byte, value any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	encoded, err := json.Marshal(value)
	if err != nil {
		kind = errorLine
		encoded, _ = json.Marshal(err.Error())
	}
	// With the supervisor gone nobody listens, but the job must still get to clean up.
	_, _ = fmt.Fprintf(w.to, "%c%s\n", kind, encoded)
}
