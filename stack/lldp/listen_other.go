//go:build !linux

package lldp

import (
	"context"
	"errors"
)

func listen(context.Context, string) (Neighbour, error) { return Neighbour{}, errors.ErrUnsupported }
