package toolruns

import (
	"cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

func queryUnanswered(t *trial) *sighting {
	asked := cmp.Or(t.cause.Subject, "the fabric")
	if t.Program == "sminfo" {
		asked = "a subnet manager"
	}
	s := seen(condition.QueryUnanswered, "%s got no answer from %s", t.name(), asked)
	s.Side = diagnosis.Fabric
	return s
}
