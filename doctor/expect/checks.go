package expect

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

// Checks compares hosts with the expectations. Their findings are symptoms, so that a cause that
// another check finds becomes the verdict.
func (e *Expectations) Checks() []diagnosis.Check {
	return []diagnosis.Check{
		{For: condition.ExpectedDevice, PerHost: true, Run: e.eachPortRule(e.missingDevice)},
		{For: condition.ExpectedFirmware, PerHost: true, Run: e.eachPort(e.otherFirmware)},
		{For: condition.ExpectedActive, PerHost: true, Run: e.eachPortRule(e.noActivePort)},
		{For: condition.ExpectedRate, PerHost: true, Run: e.eachPort(lowerRate)},
		{For: condition.ExpectedMTU, PerHost: true, Run: e.eachPort(otherMTU)},
		{For: condition.ExpectedMount, PerHost: true, Run: e.missingMounts},
		{For: condition.ExpectedOptions, PerHost: true, Run: e.otherOptions},
		{For: condition.ExpectedBandwidth, Run: e.lowerBandwidth},
		{For: condition.ExpectedTraffic, PerHost: true, Run: e.slowerTraffic},
	}
}
