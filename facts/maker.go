package facts

import "strings"

// Maker says whose NFS server a host runs. It is empty when nothing tells.
type Maker string

// The makers. OtherMaker is a server that names itself, and is none of the rest.
const (
	LinuxNFSD  Maker = "Linux's nfsd"
	Ganesha    Maker = "NFS-Ganesha"
	ONTAP      Maker = "ONTAP"
	PowerScale Maker = "PowerScale"
	VAST       Maker = "VAST"
	OtherMaker Maker = "other"
)

// IsAppliance reports whether the server's admin has no Linux shell on it.
func (m Maker) IsAppliance() bool { return m == ONTAP || m == PowerScale || m == VAST }

// MakerNamed reads an NFSv4.1 server's implementation id. An empty one tells nothing: Linux up to 6.12 and
// NFS-Ganesha both send none.
func MakerNamed(domain, name string) Maker {
	domain = strings.ToLower(domain)
	id := domain + " " + strings.ToLower(name)
	switch has := func(word string) bool { return strings.Contains(id, word) }; {
	case id == " ":
		return ""
	case domain == "kernel.org":
		return LinuxNFSD
	case has("ganesha"):
		return Ganesha
	case has("netapp"), has("ontap"):
		return ONTAP
	case has("isilon"), has("onefs"), has("powerscale"):
		return PowerScale
	case has("vastdata"), has(" vast"):
		return VAST
	}
	return OtherMaker
}
