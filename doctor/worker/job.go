// Package worker runs work that can block for ever in a child process that can be abandoned.
//
// A call on a dead hard mount or adapter may survive SIGKILL. The supervisor therefore makes no such
// call itself, never waits for a child without a limit, and gives it pipes of its own, so that a
// stuck child cannot hold the program's output open. The child publishes its state as it goes, and
// the last state is what the supervisor keeps.
package worker

import (
	"context"
	"encoding/json"
	"time"
)

// Job is a kind of work, with the types of its request and of its state. Both travel as JSON.
type Job[Request, State any] struct{ name string }

// Define declares a job. Call it in a package-level variable, so that the child knows the job too.
// In the child, ctx ends at the supervisor's deadline, when the supervisor asks or dies, and on a
// signal; run should then clean up and return. publish is safe for concurrent use.
func Define[Request, State any](
	name string, run func(ctx context.Context, request Request, publish func(State)) error,
) Job[Request, State] {
	jobs[name] = func(ctx context.Context, raw json.RawMessage, publish func(any)) error {
		var request Request
		if err := json.Unmarshal(raw, &request); err != nil {
			return err
		}
		return run(ctx, request, func(state State) { publish(state) })
	}
	return Job[Request, State]{name}
}

var jobs = map[string]func(context.Context, json.RawMessage, func(any)) error{}

// workerFlag makes the program a worker. It is followed by the job's name.
const workerFlag = "--internal-worker"

// order is the one message to the child. Closing the pipe after it asks the child to stop.
type order struct {
	Request  json.RawMessage
	Deadline time.Time
	Label    string
}

// Each line from the child starts with one of these.
const (
	stateLine = 's'
	errorLine = 'e'
	doneLine  = 'd'
)
