// Package facts holds what can be observed about NFS over RDMA, whether it was read from a live
// host, parsed from pasted text or loaded from a bundle. It does no I/O and judges nothing.
//
// "Not observed" differs from "no" and from 0: a nil pointer, an empty string or a missing map key
// means that nobody looked, or could not see. A number for which 0 is impossible (an MTU, a port
// number) uses 0 for that.
//
// A field that names a host or a path needs a "redact" tag, which report/redact/fields.go describes.
package facts
