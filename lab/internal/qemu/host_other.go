//go:build !linux

package qemu

import (
	"errors"
	"os"
	"syscall"
)

// SocketPair fails, and with it every attempt to start a machine.
func SocketPair() (a, b *os.File, err error) {
	return nil, nil, errors.New("the lab runs on Linux only")
}

func dieWithParent() *syscall.SysProcAttr { return nil }
