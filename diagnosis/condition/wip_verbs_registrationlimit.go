package condition

var RegistrationLimit = declare(spec{
	Code: "verbs.registration-limit", Severity: warning,
	Summary: "The adapter can register too little memory",
	Explanation: "The mlx4 driver's translation table covers only a part of this host's memory, so large " +
		"registrations fail.",
	Fix: steps{
		do("Raise log_num_mtt or log_mtts_per_seg of mlx4_core until the table covers twice the memory, and " +
			"reload the driver"),
	},
})
