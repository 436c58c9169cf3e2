// Package logcheck makes checks out of signatures: it relates a host's events in time, weighs them,
// and reports each code once for each device or server.
package logcheck

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// Checks returns a check for each of the catalogue's records.
func Checks(catalogue *signature.Catalogue) []diagnosis.Check {
	checks := []diagnosis.Check{{
		For: condition.NFSRoutine, PerHost: true,
		Run: func(p *diagnosis.Pass) { noteUnknownEvents(p, catalogue) },
	}}
	for _, r := range catalogue.Records {
		checks = append(checks, diagnosis.Check{
			For: r.Condition, PerHost: true, Weight: diagnosis.Weight{RuledOutBy: testAgainst(r.Condition)},
			Run: func(p *diagnosis.Pass) { judge{p, catalogue}.report(r) },
		})
	}
	return checks
}

// testAgainst returns the test whose passing outranks a log line. Reading needs no lock, callback or owner's name.
func testAgainst(c *diagnosis.Condition) diagnosis.Test {
	switch c.Code {
	case condition.LockService.Code, condition.StateLost.Code, condition.CallbackDown.Code, condition.IDMapping.Code:
		return diagnosis.NoTest
	}
	return diagnosis.Reading
}
