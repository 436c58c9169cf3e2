// Package facts holds what can be observed about NFS over RDMA, whether it was read from a live
// host, parsed from pasted text or loaded from a bundle. It does no I/O and judges nothing.
//
// "Not observed" differs from "no" and from 0: a nil pointer, an empty string or a missing map key
// means that nobody looked, or could not see. A number for which 0 is impossible (an MTU, a port
// number) uses 0 for that.
//
// A new field needs no entry anywhere else: bundles, workers, merged copies and --redact walk the facts by
// reflection. Its strings are redacted word by word, unless its "redact" tag says place (a host's name or a
// path), file (a path that may be relative), release (a version) or public (never from a site).
package facts
