//go:build !linux

package ipwalk

import "errors"

type sockets struct{ wire }

func openSockets(*flow, string) (*sockets, error) { return nil, errors.ErrUnsupported }

func (*sockets) close() {}
