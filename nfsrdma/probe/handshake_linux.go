package probe

import (
	"net"
	"time"

	"golang.org/x/sys/unix"
)

// wireTime is the round trip that the kernel measured for a new connection's handshake, or 0.
func wireTime(conn *net.TCPConn) (took time.Duration) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0
	}
	_ = raw.Control(func(fd uintptr) { // It fails only on a closed connection.
		if info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO); err == nil {
			took = time.Duration(info.Rtt) * time.Microsecond
		}
	})
	return took
}
