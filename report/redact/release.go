package redact

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// publicReleaseWords are those of public kernels, distributions and RDMA stacks, beside the vocabulary.
var publicReleaseWords = strings.Fields(`generic lowlatency realtime rt cloud aws azure gcp gke oracle ibm nvidia kvm oem
	pve uek elrepo default arch lts zen microsoft standard wsl amd arm aarch ppc le powerpc riscv i x s k
	el fc amzn deb rc bpo azl sles sle sp suse opensuse leap tumbleweed debian ubuntu red hat enterprise rhel centos stream
	rocky almalinux fedora amazon alpine proxmox nixos bullseye bookworm trixie ootpa plow maipo mlnx ofed doca`)

var (
	releaseTokenPattern = lazy.Regexp(`[\pL\pM\pN]+`)
	lettersPattern      = lazy.Regexp(`[\pL\pM]+`)
)

// release redacts the name of a release, such as 5.14.0-362.el9.x86_64. Its numbers stay, as checks go by
// them, and a site's own suffix does not.
func (r *Redactor) release(s string) string {
	words := strings.Split(s, " ")
	for i, w := range words {
		_, notAddress := netip.ParseAddr(w)
		if notAddress == nil && len(words) > 1 { // alone, four numbers are a driver's version
			words[i] = r.Text(w)
		} else {
			words[i] = r.releaseWord(w)
		}
	}
	return strings.Join(words, " ")
}

func (r *Redactor) releaseWord(s string) string {
	isPrivate := func(letters string) bool { return !slices.Contains(publicReleaseWords, letters) }
	return releaseTokenPattern().ReplaceAllStringFunc(s, func(token string) string {
		lower := strings.ToLower(token)
		if vocabulary()[lower] || !slices.ContainsFunc(lettersPattern().FindAllString(lower, -1), isPrivate) {
			return token
		}
		rest := strings.TrimLeft(token, "0123456789")
		return token[:len(token)-len(rest)] + r.standIn("x-", rest)
	})
}
