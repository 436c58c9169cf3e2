package condition

var DuplicateAddress = declare(spec{
	Code:        "network.duplicate-address",
	Summary:     "Two hosts use one address",
	Explanation: "Connections reach the wrong host, or break when ARP changes its mind.",
	Fix: steps{
		do("Find the other host, and renumber one", "arping -D -I {device} ADDRESS"),
	},
})
