package condition

// A baseline is a saved run that stands in for a site's file, so these keep the codes of what a site expects.

var saveNewBaseline = do("If the change is intended, save a new baseline",
	"nfsrdma-doctor diagnose --save baseline.tar.gz")

var BaselineRate = ExpectedRate.Variant("baseline", spec{
	Summary: "A link is slower than in the baseline",
	Fix:     steps{do("Reseat or replace the cable, and compare the switch port's speed"), saveNewBaseline},
})

var BaselineMTU = ExpectedMTU.Variant("baseline", spec{
	Summary: "An MTU is smaller than in the baseline",
	Fix: steps{
		do("Set the earlier MTU in the interface's permanent configuration, then mount again"),
		saveNewBaseline,
	},
})

var BaselineMount = ExpectedMount.Variant("baseline", spec{
	Summary: "A mount of the baseline is absent",
	Fix:     steps{do("Find out why it is not mounted", "nfsrdma-doctor diagnose {mount}"), saveNewBaseline},
})

var BaselineOptions = ExpectedOptions.Variant("baseline", spec{
	Summary: "A mount's options are not those of the baseline",
	Fix:     steps{do("Correct the options in fstab or the automounter's map, and mount again"), saveNewBaseline},
})

var BaselineSpeed = ExpectedBandwidth.Variant("baseline", spec{
	Summary:     "A mount is much slower than in the baseline",
	Explanation: "Whatever else changed is listed with it. Load on the server or on the path has the same effect.",
	CausedBy:    append(causes{ExpectedMTU, ExpectedOptions}, SlowCalls.CausedBy...),
})
