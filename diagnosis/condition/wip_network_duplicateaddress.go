package condition

var DuplicateAddress = declare(spec{
	Code:        "network.duplicate-address",
	Summary:     "Two hosts use one address",
	Explanation: "Connections reach the wrong host, or break when the other host answers ARP.",
	Fix:         steps{do("Find the other host, and renumber one", "arping -D -I {interface} {client|ADDRESS}")},
})
