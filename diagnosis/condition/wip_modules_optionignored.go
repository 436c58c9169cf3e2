package condition

var OptionIgnored = declare(spec{
	Code: "modules.option-ignored", Severity: warning,
	Summary: "An RDMA module does not know one of its options",
	Explanation: "The option belongs to another release of the driver, such as the vendor's, so it has no " +
		"effect here.",
	Fix: steps{do("Compare /etc/modprobe.d with the options that the module has", "modinfo -p {module}")},
})
