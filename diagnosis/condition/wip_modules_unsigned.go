package condition

var ModulesUnsigned = declare(spec{
	Code:    "modules.unsigned",
	Summary: "Secure Boot refuses an RDMA module",
	Explanation: "Under Secure Boot the kernel loads only modules that are signed with a key that it trusts. Those " +
		"that DKMS or an OFED installer built often are not.",
	Fix: steps{
		do("See whether Secure Boot is on", "mokutil --sb-state"),
		do("If so, sign the module and enrol the key (mokutil --import), or use the distribution's own modules"),
	},
})
