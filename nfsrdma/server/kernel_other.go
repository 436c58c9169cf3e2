//go:build !linux

package server

import "errors"

func kernelCMIDs() ([]cmID, error) { return nil, errors.ErrUnsupported }

func kernelServesNfsdctl() bool { return false }

func spaceOf(string) (space, error) { return space{}, errors.ErrUnsupported }
