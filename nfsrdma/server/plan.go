package server

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/packages"
)

// plan is what nfs-utils will make of nfs.conf the next time that it starts the server.
type plan struct {
	// intended says that somebody set out to configure RDMA.
	intended bool
	// port is 0 if there will be no listener, or if that cannot be told.
	port int
	// off says that no listener is asked for.
	off bool
	// mistake says why a listener that is asked for will not appear.
	mistake string
	seen    []facts.Source
}

// The words that nfs-utils takes for true and false, in conf_get_bool.
var (
	trueWords  = []string{"1", "t", "true", "y", "yes", "on"}
	falseWords = []string{"0", "f", "false", "n", "no", "off"}
)

func planListener(s *facts.Server) plan {
	p := planFromConfig(s)
	dropped := s.DroppedSetting
	if dropped == nil || p.port != 0 || slices.Contains(falseWords, strings.ToLower(dropped.Value)) {
		return p
	}
	return plan{
		intended: true, seen: append(p.seen, dropped.Source),
		mistake: "nfs-utils drops the last line of " + dropped.Source.Name + ", which has no newline",
	}
}

// listenerNames lets the advice name the port, and fit the server's version of nfs-utils.
func listenerNames(s *facts.Server, port int) diagnosis.Names {
	names := diagnosis.Names{"rdma_port": port}
	if running(s) || len(s.Listeners) > 0 {
		names["nfsd_runs"] = true
	}
	// A setting in a drop-in outranks the main file's.
	for _, key := range []string{"rdma-port", "rdma"} {
		if file := s.Config[key].Source.Name; strings.HasPrefix(file, "/etc/") && file != "/etc/nfs.conf" {
			names["conf_file"], names["nfsconf"] = file, []string{"nfsconf", "--file", file}
		}
	}
	if s.DroppedSetting != nil {
		names["unterminated_file"] = s.DroppedSetting.Source.Name
	}
	if lacksRDMAPort(s.UtilsVersion) {
		names["old_utils"] = true
	}
	if packages.Older(s.UtilsVersion, 2, 1, 1) {
		names["no_nfs_conf"] = true
	}
	return names
}

// planFromConfig follows main in nfs-utils' nfsd.c, and nfssvc_set_rdmaport.
func planFromConfig(s *facts.Server) plan {
	rdma, rdmaPort := s.Config["rdma"], s.Config["rdma-port"]
	p := plan{seen: []facts.Source{rdma.Source, rdmaPort.Source}, intended: true}
	value := strings.ToLower(rdma.Value)
	switch on := slices.Contains(trueWords, value); {
	case value == "" && rdmaPort.Value != "":
		p.mistake = "rdma-port= does nothing without rdma=y"
	case value == "" || slices.Contains(falseWords, value):
		p.off, p.intended = true, false
	case on && lacksRDMAPort(s.UtilsVersion):
		p.mistake = fmt.Sprintf("nfs-utils %s takes the %s of rdma=%[2]s for a port's name", s.UtilsVersion, rdma.Value)
	case on && rdmaPort.Value != "":
		p.resolve(s, rdmaPort.Value, "rdma-port="+rdmaPort.Value+" names a service that /etc/services lacks")
	case on:
		p.resolve(s, defaultService,
			"rdma="+rdma.Value+" without rdma-port= needs the name nfsrdma, which /etc/services lacks")
	case s.StartedByNfsdctl:
		p.mistake = "nfsdctl, which starts this server, ignores the old form rdma=" + rdma.Value
	default:
		p.resolve(s, rdma.Value, "rdma="+rdma.Value+" is neither y, a number nor a name in /etc/services")
	}
	return p
}

func (p *plan) resolve(s *facts.Server, name, mistake string) {
	if port, err := strconv.ParseUint(name, 10, 16); err == nil {
		p.port = int(port)
	} else if port, known := s.Services[name]; known && port == 0 {
		p.mistake = mistake
	} else {
		p.port = port
	}
}

// swappedPort is 20049 with its bytes swapped, as nfs-utils up to 1.3.3 made of the name nfsrdma.
const swappedPort = nfstext.RDMAPort>>8 | nfstext.RDMAPort&0xff<<8

// lacksRDMAPort reports whether nfs-utils is known to predate rdma=y and rdma-port=. RHEL 8 has them from 2.3.3-27.
func lacksRDMAPort(version string) bool {
	if release, isRHEL8 := strings.CutPrefix(version, "2.3.3-"); isRHEL8 {
		return packages.Older(release, 27)
	}
	return packages.Older(version, 2, 4, 2)
}
