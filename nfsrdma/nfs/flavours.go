package nfs

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const (
	opSecinfo       = 33
	opSecinfoNoName = 52

	flavourGSS = 6
	// flavourKerberos is the number of krb5 in MNT's reply. Those of krb5i and krb5p follow it (RFC 2623).
	flavourKerberos = 390003
	// kerberosOID is 1.2.840.113554.1.2.2.
	kerberosOID = "\x2a\x86\x48\x86\xf7\x12\x01\x02\x02"
)

// flavourName spells a flavour as sec= does.
func flavourName(flavour uint32) string {
	names := map[uint32]string{
		rpc.AuthNone: "none", rpc.AuthSys: "sys",
		flavourKerberos: "krb5", flavourKerberos + 1: "krb5i", flavourKerberos + 2: "krb5p",
	}
	return cmp.Or(names[flavour], strconv.FormatUint(uint64(flavour), 10))
}

// Flavours returns the values of sec= that the export takes, by a version that has been tried. Where a
// directory on the way refuses sec=sys, they are that one's. It returns nil if the server does not say.
func (c *Client) Flavours(ctx context.Context, version string) []string {
	v, isV4 := c.tried[version].dialect.(v4)
	if !isV4 {
		return c.mountFlavours
	}
	var flavours []string
	decode := func(r *rpc.Reply) { flavours = decodeSecinfo(r.Decoder) }
	question := []operation{{code: opPutRootFH}, {opSecinfoNoName, xdr.Encoder{}.Uint32(0), decode}}
	var directory handle
	err := v.do(ctx, rpc.Call{}, operation{code: opPutRootFH}, getFH(&directory))
	for name := range strings.SplitSeq(c.config.Export, "/") {
		if err == nil && name != "" && name != "." {
			question = []operation{putFH(directory), {opSecinfo, xdr.Encoder{}.Text(name), decode}}
			directory, err = v.lookup(ctx, directory, name)
		}
	}
	unaskable := v.minor == 0 && question[1].code == opSecinfoNoName
	if unaskable || err != nil && !errors.Is(err, ErrWrongSec) || v.do(ctx, rpc.Call{}, question...) != nil {
		return nil
	}
	return flavours
}

func decodeSecinfo(d *xdr.Decoder) (flavours []string) {
	for range d.Count(maxFlavours) {
		flavour := d.Uint32()
		if flavour == flavourGSS {
			mechanism := d.Text(maxName)
			d.Skip(1) // The quality of protection.
			service := d.Uint32()
			if strings.HasSuffix(mechanism, kerberosOID) && service >= 1 && service <= 3 {
				flavour = flavourKerberos + service - 1
			}
		}
		flavours = append(flavours, flavourName(flavour))
	}
	return flavours
}
