package condition

var _ = NoProvider.Variant("releases-differ", spec{
	Explanation: "The provider, libibverbs and the kernel driver come from different releases, a mismatch that " +
		"follows from mixing a vendor's OFED with the distribution's packages.",
})
