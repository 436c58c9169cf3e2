//go:build !linux

package probe

import (
	"net"
	"time"
)

func wireTime(*net.TCPConn) time.Duration { return 0 }
