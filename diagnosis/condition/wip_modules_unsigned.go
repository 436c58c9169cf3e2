package condition

var ModulesUnsigned = declare(spec{
	Code:    "modules.unsigned",
	Summary: "Secure Boot refuses an RDMA module",
	Explanation: "The module is not signed with a key that the kernel trusts, as happens with modules that " +
		"DKMS or an OFED installer built.",
	Fix: steps{
		do("Enrol the key that signed it (mokutil --import), or use the distribution's own modules"),
	},
})
