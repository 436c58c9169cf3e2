package rpc

import "context"

// Until returns a context whose deadline passes as soon as over is closed, so that a call that is given up
// then counts as unanswered, and not as interrupted.
func Until(ctx context.Context, over <-chan struct{}) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	u := &until{Context: ctx, done: make(chan struct{})}
	go func() {
		defer close(u.done)
		select {
		case <-ctx.Done():
			u.err = ctx.Err()
		case <-over:
			u.err = context.DeadlineExceeded
		}
	}()
	return u, cancel
}

type until struct {
	context.Context
	done chan struct{}
	err  error
}

func (u *until) Done() <-chan struct{} { return u.done }

func (u *until) Err() error {
	select {
	case <-u.done:
		return u.err
	default:
		return nil
	}
}
