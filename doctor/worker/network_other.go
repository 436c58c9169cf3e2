//go:build !linux

package worker

import "errors"

func enterNetworkOf(int) error { return errors.ErrUnsupported }
