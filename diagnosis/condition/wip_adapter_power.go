package condition

var AdapterPower = declare(spec{
	Code: "adapter.power", Severity: warning,
	Summary: "The PCIe slot gives the adapter too little power",
	Explanation: "The slot advertises less power than the card may draw. Many boards understate it and the " +
		"card works; with optical modules the firmware may power a port down.",
	Fix: steps{
		do("If a port stays down or drops under load, move the card to a 75 W slot, attach its auxiliary power, " +
			"or update the BIOS"),
	},
})
