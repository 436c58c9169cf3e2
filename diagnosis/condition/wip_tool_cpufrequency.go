package condition

var ToolCPUFrequency = declare(spec{
	Code:    "tool.cpu-frequency",
	Summary: "perftest objects to CPU frequency scaling",
	Explanation: "perftest times its run in CPU cycles, and found the cores at different frequencies. The " +
		"transfers had completed, so RDMA works. Versions before mid-2015 then refuse to report; later ones only " +
		"warn.",
	Fix: steps{
		do("Add -F at both ends"),
		do("For exact figures, fix the frequency with the performance governor",
			"cpupower frequency-set -g performance"),
	},
})
