//go:build !linux

package cmid

import "errors"

// OfKernel works on Linux only.
func OfKernel() ([]ID, error) { return nil, errors.ErrUnsupported }
