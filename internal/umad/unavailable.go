//go:build !linux || !cgo

package umad

// Port stands in for that of port.go, which holds the documentation. No value of it is ever made.
type Port struct{ Local }

// Open fails.
func Open(string, int) (*Port, error) {
	return nil, &UnavailableError{
		"querying the switches takes Linux, and a program that was built with cgo",
		"Install a package of nfsrdma-doctor, or build it with a C compiler at hand",
	}
}

// Close does nothing.
func (*Port) Close() {}

// Exchange fails.
func (*Port) Exchange(Request) ([Size]byte, error) { return [Size]byte{}, ErrSilent }
