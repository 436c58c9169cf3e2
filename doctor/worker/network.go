package worker

import "context"

type networkKey struct{}

// InNetworkOf returns a context whose workers run in the network namespace of a process, and keep this host's files.
func InNetworkOf(ctx context.Context, pid int) context.Context {
	return context.WithValue(ctx, networkKey{}, pid)
}

// chooseNetwork prepares the calling goroutine, which must end once it has started its worker.
func chooseNetwork(ctx context.Context) error {
	if pid, chosen := ctx.Value(networkKey{}).(int); chosen {
		return enterNetworkOf(pid)
	}
	return nil
}
