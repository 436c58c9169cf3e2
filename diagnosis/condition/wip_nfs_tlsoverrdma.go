package condition

var TLSOverRDMA = declare(spec{
	Code: "nfs.tls-over-rdma", Side: client,
	Summary: "The mount shows xprtsec=tls, but RDMA traffic is not encrypted",
	Explanation: "Linux has RPC with TLS over TCP only. Some kernels accept xprtsec= together with " +
		"proto=rdma and show it among the options, yet make no handshake: the data crosses the network as clear " +
		"text.",
	Fix: steps{
		do("For TLS, replace proto=rdma and port= with proto=tcp, and keep the other options"),
		do("To encrypt over RDMA, use sec=krb5p, or IPsec or MACsec in the adapter"),
	},
})

// TWIN nfs.tls-refused: RDMA cannot be encrypted with TLS
// TWIN   xprtsec= works over TCP only, and this kernel refuses it together with RDMA.
// TWIN   - Mount with proto=tcp to have TLS, or with sec=krb5p to encrypt over RDMA.
