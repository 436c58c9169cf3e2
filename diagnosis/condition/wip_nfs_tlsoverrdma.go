package condition

var TLSOverRDMA = declare(spec{
	Code: "nfs.tls-over-rdma", Side: client,
	Summary: "The mount asks for TLS, but RDMA traffic is not encrypted",
	Explanation: "Linux has RPC with TLS over TCP only. Some kernels refuse xprtsec= together with proto=rdma. " +
		"Others accept it and show it among the options, yet the data crosses the network as clear text.",
	Fix: steps{
		do("For TLS, replace proto=rdma and port= with proto=tcp, and keep the other options"),
		do("To encrypt over RDMA, use sec=krb5p, or IPsec or MACsec in the adapter"),
	},
})
