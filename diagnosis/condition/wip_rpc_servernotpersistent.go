package condition

var ServerNotPersistent = declare(spec{
	Code: "rpc.server-not-persistent", Severity: warning, Side: server,
	Summary: "The RDMA listener will not survive a restart",
	Explanation: "A listener that was added by hand, or once at boot, goes when nfsd stops. After the next " +
		"restart or reboot, every RDMA mount hangs.",
	Fix: keepListener,
})
