package nfs_test

import (
	"context"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfstest"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// identity is EXCHANGE_ID4resok of RFC 8881, from its flags to its scope.
func identity(scope string) xdr.Encoder {
	return xdr.Encoder{}.Uint32(0x10000, 0).Uint64(0).Text("nfs1").Text(scope)
}

func named(domain, name string) xdr.Encoder {
	return identity("nfs1").Count(1).Text(domain).Text(name).Zeros(12)
}

func TestExchangeIDShowsTheMaker(t *testing.T) {
	for name, c := range map[string]struct {
		identity []byte
		want     facts.Maker
	}{
		"no id":          {identity("nfs1").Count(0), ""},
		"Ganesha":        {identity("nfs1_NFS-Ganesha\x00").Count(0), facts.Ganesha},
		"Linux":          {named("kernel.org", "Linux 6.14.0 #1 SMP x86_64"), facts.LinuxNFSD},
		"ONTAP":          {named("netapp.com", "NetApp Release 9.14.1"), facts.ONTAP},
		"a stranger":     {named("freebsd.org", "FreeBSD 14.1"), facts.OtherMaker},
		"cut short":      {named("netapp.com", "NetApp")[:44], ""},
		"too many names": {identity("nfs1").Count(7), ""},
	} {
		server := nfstest.Start(t, nfstest.Options{Identity: c.identity})
		client := connect(t, server, server.Config("4.1"))
		if err := client.Attach(t.Context()); err != nil || client.Maker() != c.want {
			t.Errorf("%s: %q and %v, want %q", name, client.Maker(), err, c.want)
		}
	}
}

func TestGaneshaIsAskedForNoVersionThatItWouldLog(t *testing.T) {
	server := nfstest.Start(t, nfstest.Options{Off: []string{"4.1", "4.2"}})
	config := server.Config("")
	config.Dial = func(ctx context.Context) (rpc.Transport, error) { // It stands in for RDMA.
		return rpc.DialTCP(ctx, server.Address, false, time.Minute)
	}
	client := connect(t, server, config)
	client.Expect(facts.Ganesha)
	if err := client.Attach(t.Context()); err != nil || client.Version() != "4.0" {
		t.Fatalf("NFSv%s, %v", client.Version(), err)
	}
	if client.Tried("4.1") || client.Tried("4.2") {
		t.Error("a later minor version was tried")
	}
}
