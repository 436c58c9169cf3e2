package condition

var ReplyTooLarge = declare(spec{
	Code:    "rpc.reply-too-large",
	Summary: "A message was larger than the receive buffer",
	Explanation: "The peer sent inline more than the receiver had posted, and the connection drops each " +
		"time that message is sent again. Old Linux servers do so with large NFSv4 replies, such as ACLs or " +
		"attributes from ZFS; inline sizes that differ between the ends do too.",
	Fix: steps{
		do("Upgrade the kernel on the server, then on the client. Until then try vers=3"),
		do("Compare the client's and the server's sizes",
			"sysctl sunrpc.rdma_max_inline_read sunrpc.rdma_max_inline_write sunrpc.svc_rdma.max_req_size"),
	},
})
