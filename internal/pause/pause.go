// Package pause sleeps for as long as a context allows.
package pause

import (
	"context"
	"time"
)

// For sleeps, and reports whether ctx outlasted that.
func For(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
