package logcheck

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// noteUnknownEvents serves a bundle that a later release saved, or one with a site's own signatures.
func noteUnknownEvents(p *diagnosis.Pass, catalogue *signature.Catalogue) {
	for _, event := range p.Host.Log.Events {
		if catalogue.ByID(event.Signature) == nil {
			p.CannotTell("The bundle holds a log message that this release does not know: "+event.Signature,
				"Analyze it with the release that saved it, and with the same --rules file if it had one")
		}
	}
}
