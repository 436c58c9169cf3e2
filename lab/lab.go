// Package lab runs two virtual machines with Debian's kernels, joined by one cable that carries
// Soft-RoCE, with the server's /export mounted on the client's /mnt/ib over RDMA.
//
// The pair is booted once and saved. Every Start restores a private copy of it. See docs/lab.md.
package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab/internal/qemu"
)

// Where things are in every lab.
const (
	ServerIP   = "192.0.2.1"
	ClientIP   = "192.0.2.2"
	ServerIPv6 = "2001:db8::1"
	ClientIPv6 = "2001:db8::2"
	Export     = ServerIP + ":/export"
	Mount      = "/mnt/ib"
	BigFile    = Mount + "/big" // 8 MiB of random bytes; big.sha256 holds their checksum
	User       = "tester"       // has no privileges, and owns /mnt/ib/tester
)

const (
	serverName = "server"
	clientName = "client"
)

// Kernels lists the kernel series that a lab can run.
var Kernels = []string{"6.1", "6.12"}

// DefaultKernel is the series that LAB_KERNEL names, or else the oldest.
func DefaultKernel() string { return cmp.Or(os.Getenv("LAB_KERNEL"), Kernels[0]) }

// Lab is a running pair of guests.
type Lab struct {
	Kernel         string
	Client, Server *Guest
}

// Start returns a healthy lab. Its guests end with Close, or with this process.
func Start(ctx context.Context, kernel string) (*Lab, error) {
	saved, err := findSnapshot(ctx, kernel)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	l, err := saved.launch(kernel, func(spec qemu.Spec) (*qemu.Machine, error) { return qemu.Restore(ctx, spec) })
	if err != nil {
		return nil, err
	}
	err = l.each(func(g *Guest) error {
		if err := g.machine.Resume(); err != nil {
			return err
		}
		return g.wake(ctx)
	})
	if err != nil {
		l.Close()
		return nil, fmt.Errorf("%w\n%s", err, l.Consoles())
	}
	return l, nil
}

// launch starts both machines, with a cable between them.
func (s snapshot) launch(kernel string, start func(qemu.Spec) (*qemu.Machine, error)) (*Lab, error) {
	serverEnd, clientEnd, err := qemu.SocketPair()
	if err != nil {
		return nil, err
	}
	defer serverEnd.Close()
	defer clientEnd.Close()
	server, err := start(s.spec(serverName, "52:54:00:00:00:01", serverEnd))
	if err != nil {
		return nil, err
	}
	client, err := start(s.spec(clientName, "52:54:00:00:00:02", clientEnd))
	if err != nil {
		server.Kill()
		return nil, err
	}
	return &Lab{Kernel: kernel, Client: newGuest(clientName, client), Server: newGuest(serverName, server)}, nil
}

// Close ends both guests. Nothing of them is kept.
func (l *Lab) Close() {
	l.Client.machine.Kill()
	l.Server.machine.Kill()
}

// Install puts a program on the PATH of both guests.
func (l *Lab) Install(ctx context.Context, name string, program []byte) error {
	return l.each(func(g *Guest) error { return g.Install(ctx, name, program) })
}

// Remount replaces the client's NFS mounts by one of the export on Mount, with exactly these options.
func (l *Lab) Remount(ctx context.Context, options string) error {
	return l.Client.administer(ctx, "unmount_all; mount_export "+Quote(options))
}

// Consoles returns what the guests have printed on their consoles: errors of the kernels, and of QEMU.
func (l *Lab) Consoles() string {
	var all string
	for _, g := range []*Guest{l.Client, l.Server} {
		if text := g.machine.Console(); text != "" {
			all += fmt.Sprintf("--- console of the %s\n%s", g.Name, text)
		}
	}
	return all
}

// each does something to both guests at once.
func (l *Lab) each(do func(*Guest) error) error {
	server := make(chan error)
	go func() { server <- do(l.Server) }()
	return errors.Join(do(l.Client), <-server)
}
