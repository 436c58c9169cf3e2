// Package builtinclient points the built-in NFS client at a target, and turns its errors into facts.
package builtinclient

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpcrdma"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// OverTCP returns a client with the target's address, export and NFS version. It connects with the first call.
func OverTCP(target *facts.Target) *nfs.Client { return nfs.New(Config(target)) }

// OverRDMA is OverTCP for RDMA.
func OverRDMA(target *facts.Target) *nfs.Client {
	config := Config(target)
	config.Dial = Dialer(target).Dial
	return nfs.New(config)
}

// Dialer connects to the target's NFS/RDMA port.
func Dialer(target *facts.Target) *rpcrdma.Dialer {
	port := uint16(cmp.Or(target.Port, nfstext.RDMAPort))
	dialer := &rpcrdma.Dialer{
		Server: netip.AddrPortFrom(target.Address, port), Source: target.Local, Aliases: target.Addresses(),
	}
	if target.Probe != nil {
		for _, connect := range target.Probe.Connects {
			if connect.Failure == nil {
				dialer.Learn(connect.Took)
			}
		}
	}
	return dialer
}

// Config follows the options of the target's mount, or of the one that is wanted.
func Config(target *facts.Target) nfs.Config {
	config := nfs.Config{Server: target.Address, Export: target.Export, Version: target.Version, TCPPort: nfs.TCPPort}
	config.StayListed = target.MountedByV3
	if wanted := target.Wanted; wanted != nil && !strings.HasPrefix(wanted.Options["mountproto"], "udp") {
		port, _ := strconv.ParseUint(wanted.Options["mountport"], 10, 16)
		config.Mountd = netip.AddrPortFrom(netip.Addr{}, uint16(port))
	}
	mount := target.Mount
	if mount == nil {
		return config
	}
	config.Version, config.StayListed = mount.Version, mount.Version == "3"
	if strings.HasPrefix(mount.Protocol, "tcp") && mount.Port > 0 {
		config.TCPPort = uint16(mount.Port)
	}
	host, _ := netip.ParseAddr(mount.Options["mountaddr"])
	var port uint64
	if strings.HasPrefix(mount.Options["mountproto"], "tcp") {
		port, _ = strconv.ParseUint(mount.Options["mountport"], 10, 16)
	}
	config.Mountd = netip.AddrPortFrom(host, uint16(port))
	return config
}

// Failure describes an error of the built-in client. It is nil for nil.
func Failure(err error) *facts.CallFailure {
	if err == nil {
		return nil
	}
	f := &facts.CallFailure{
		Message:   describe(err),
		TimedOut:  timedOut(err),
		Malformed: errors.Is(err, xdr.ErrMalformed),
	}
	_, f.Connecting = errors.AsType[*rpc.DialError](err)
	if e, ok := errors.AsType[*nfs.OpError](err); ok {
		f.Operation, _, _ = strings.Cut(e.Op, " ")
	}
	if e, ok := errors.AsType[*verbs.Error](err); ok {
		failure := e.RDMAFailure
		f.RDMA, f.TimedOut = &failure, failure.TimedOut
	} else if errno, ok := errors.AsType[syscall.Errno](err); ok {
		f.Errno = int(errno)
	}
	if status, ok := errors.AsType[nfs.Status](err); ok {
		f.NFSStatus = int(status)
	}
	if e, ok := errors.AsType[*rpc.Refusal](err); ok {
		f.AcceptStatus, f.AuthStatus = int(e.Accept), int(e.Auth)
	}
	if e, ok := errors.AsType[*rpcrdma.HeaderError](err); ok {
		f.HeaderError = max(int(e.Code), 1)
	}
	f.Obstacle = obstacle(err, f)
	return f
}

// describe words an error for an admin, to whom the NULL procedure and Go's own errors mean nothing.
func describe(err error) string {
	var call string
	if e, ok := errors.AsType[*nfs.OpError](err); ok && e.Op != "NULL" {
		call = e.Op + ": "
	}
	_, ofRDMA := errors.AsType[*verbs.Error](err)
	switch {
	case ofRDMA:
	case timedOut(err):
		return call + "no answer in time"
	case errors.Is(err, context.Canceled):
		return call + "the run was interrupted"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return call + "the server closed the connection"
	}
	return strings.TrimPrefix(err.Error(), "NULL: ")
}

func timedOut(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded)
}

func obstacle(err error, f *facts.CallFailure) string {
	switch {
	case errors.Is(err, context.Canceled) && !f.TimedOut:
		return "the run was interrupted"
	case f.RDMA != nil && (f.RDMA.Stage == facts.StageOpen || f.RDMA.Stage == facts.StageRegister):
		return "this program cannot use RDMA here: " + f.RDMA.Message
	case errors.Is(err, rpcrdma.ErrNoTime):
		return rpcrdma.ErrNoTime.Error() + "; raise --timeout"
	case errors.Is(err, rpc.ErrTooLarge):
		return "the memlock limit is too low for larger buffers (ulimit -l)"
	case errors.Is(err, nfs.ErrUnreservedPort):
		return "the server may want a privileged source port; run as root"
	case errors.Is(err, nfs.ErrWrongSec), f.AuthStatus == rpc.AuthTooWeak:
		return "the export wants Kerberos or TLS, and this program speaks only sec=sys"
	case errors.Is(err, nfs.ErrGrace):
		return "the server is in its grace period; try again in 90 seconds"
	case errors.Is(err, nfs.ErrDelay):
		return "the server asks to try again later"
	case errors.Is(err, nfs.ErrMoved), errors.Is(err, nfs.ErrSymlink):
		return "the path leads through a referral or a symbolic link, which this program does not follow"
	case f.Operation == nfs.OpMount && f.NFSStatus == 0:
		return "NFSv3's mount service could not be asked over TCP (" + f.Message + ")"
	case errors.Is(err, errors.ErrUnsupported), nfs.Declined(err):
		return "the server does not take a call of this program (" + f.Message + ")"
	}
	return ""
}
