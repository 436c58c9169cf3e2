package condition

var AdapterOverheated = declare(spec{
	Code:    "adapter.overheated",
	Summary: "The adapter is too hot",
	Explanation: "These cards need the airflow of a server. Past its limit the firmware shuts the adapter " +
		"down.",
	Fix: steps{
		do("Give the card more airflow (fan speed, another slot, a fan on its heat sink), and power the host off " +
			"and on"),
	},
})
