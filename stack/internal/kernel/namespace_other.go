//go:build !linux

package kernel

// ExclusiveRDMA knows nothing outside Linux.
func ExclusiveRDMA() *bool { return nil }
