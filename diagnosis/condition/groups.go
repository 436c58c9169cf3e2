package condition

// deadLink lists the faults of a port that keep every packet from the server.
var deadLink = causes{PortDown, NoSubnetManager, NoFabricRoute, PortPKey}

// breaksConnections lists what ends an RDMA connection that is in use.
var breaksConnections = causes{
	AdapterRemoved, TransmitTimeout, LinkLost, NetworkFailover, PacketLoss, RetryExceeded,
	TrafficCompletionError, RPCPostFailed, CreditOverrun, ReplyTooLarge, RPCKernelCrash,
	ServerFewThreads,
}
