//go:build !linux

package cmid

import "errors"

// Sequences works on Linux only.
func (ID) Sequences() (Sequences, error) { return Sequences{}, errors.ErrUnsupported }
