package condition

var BenchmarkPort = declare(spec{
	Code: "network.benchmark-port", Severity: note, Confidence: certain,
	Summary: "A benchmark left to its defaults would test another port than the bond uses",
	Explanation: "Without -d and -i, perftest and the pingpong programs take the first device and its port " +
		"1; the address that they are given carries only their side channel. NFS follows the bond's active slave.",
	Fix: steps{
		do("Test the port in use", "ib_write_bw -R -d {device} -i {port}"),
	},
})
