package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// DefaultGrace is how long a worker may take to clean up once it is asked to stop.
const DefaultGrace = time.Second

// ReapTime is the longest that Run waits for a killed worker. Run returns within the grace time
// plus this after its context ends.
const ReapTime = 500 * time.Millisecond

// Options adjusts one run of a job.
type Options[State any] struct {
	// Label marks the worker, so that Stuck finds it from a later run. It may have 11 bytes.
	Label string
	// Grace replaces DefaultGrace.
	Grace time.Duration
	// Silence, if set, stops a worker that publishes nothing for that long.
	Silence time.Duration
	// OnState, if set, sees each state as it is published.
	OnState func(State)
}

// Outcome is how a job ended.
type Outcome[State any] struct {
	// State is the last one published, and nil if there was none.
	State *State
	// Err is the job's own error, or says that the worker crashed or could not start.
	Err error
	// Abandoned says that the job did not return in time, and its worker was killed.
	Abandoned bool
	// StuckPID is the worker's process ID if it was still there after being killed.
	StuckPID int
}

// Run does the job in a new worker. It always returns soon after ctx ends.
func (j Job[Request, State]) Run(
	ctx context.Context, request Request, options Options[State],
) (outcome Outcome[State]) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return Outcome[State]{Err: err}
	}
	deadline, _ := ctx.Deadline()
	p, err := start(ctx, j.name, order{Request: encoded, Deadline: deadline, Label: options.Label})
	if err != nil {
		return Outcome[State]{Err: fmt.Errorf("cannot start a child process: %w", err), Abandoned: ctx.Err() != nil}
	}

	last, done := follow(ctx, p, options, &outcome)
	if !p.finish() {
		outcome.StuckPID = p.pid
	}
	if !done && !outcome.Abandoned {
		outcome.Err = fmt.Errorf("the %s worker crashed: %s", j.name, p.lastWords())
	}
	if last != nil {
		outcome.State = new(State)
		outcome.Err = errors.Join(outcome.Err, json.Unmarshal(last, outcome.State))
	}
	return outcome
}

// follow reads the worker's lines until it is done, has gone or has run out of time.
func follow[State any](
	ctx context.Context, p *process, options Options[State], outcome *Outcome[State],
) (last []byte, done bool) {
	var silent, overdue <-chan time.Time
	ended := ctx.Done()
	askToStop := func() {
		p.askToStop()
		ended, silent, overdue = nil, nil, time.After(cmp.Or(options.Grace, DefaultGrace))
	}
	for {
		if options.Silence > 0 && overdue == nil {
			silent = time.After(options.Silence)
		}
		select {
		case <-ended:
			askToStop()
		case <-silent:
			askToStop()
		case <-overdue:
			outcome.Abandoned = true
			return last, false
		case line, open := <-p.lines:
			switch {
			case !open, line[0] == doneLine:
				return last, open
			case line[0] == errorLine:
				var message string
				_ = json.Unmarshal(line[1:], &message)
				outcome.Err = errors.New(message)
			default:
				last = line[1:]
				var state State
				if options.OnState != nil && json.Unmarshal(last, &state) == nil {
					options.OnState(state)
				}
			}
		}
	}
}
