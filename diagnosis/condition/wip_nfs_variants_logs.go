package condition

var _ = ExportDenied.Variant("no-gssd", spec{
	Explanation: "sec=krb5 needs rpc.gssd and a keytab on the client. Old kernels also try it for every NFSv4 " +
		"mount, which then only starts slowly.",
	Fix: steps{onClient("Start it, or mount with sec=sys", "systemctl start rpc-gssd")},
})
