package condition

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// omniPathTerms has the counterparts of InfiniBand's manager and tools. Of two that start alike, the longer is first.
// Every step of the catalogue has them. One that needs more than other terms calls OnOmniPath.
var omniPathTerms = strings.NewReplacer(
	"subnet manager", "fabric manager",
	"tail /var/log/opensm*.log", "journalctl -u opafm",
	"opensm", "opafm",
	"partitions.conf", "opafm.xml",
	"sminfo", "opasaquery -o sminfo",
	"saquery -s", "opasaquery -o sminfo",
	"saquery -g", "opasaquery -o mcmember",
	"saquery -p", "opasaquery -o path",
	"iblinkinfo", "opareport -o links",
	"ibqueryerrors", "opareport -o errors",
	"ibstat", "opainfo",
	"ibportstate -C {device} -P {port|1} -D 0 {port|1} enable", "opaportconfig enable",
	"perfquery -R -C {device} -P {port}", "opapmaquery -o clearportstatus",
	"InfiniBand: perfquery -R", "opapmaquery -o clearportstatus",
	"perfquery", "opapmaquery -o getportstatus",
)

func notOmniPath(s diagnosis.Scene) bool { return !s.IsOmniPath() }
