//go:build !linux

package server

import "errors"

func kernelServesNfsdctl() bool { return false }

func spaceOf(string) (space, error) { return space{}, errors.ErrUnsupported }
