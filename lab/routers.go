package lab

// The routers that a routed fault puts between the guests, by the addresses that face the client.
const (
	NearRouterIP = "192.0.2.254"
	FarRouterIP  = "198.51.100.2"
)

// The routers are the namespaces "near" and "far" of the server, each with the interfaces "in" and "out". The
// server keeps its address, so that its exports and the mount stay as they are.
var insertRouters = steps(unmount, onServer(`rpc.nfsd 0; rdma link delete rxe0; modprobe veth
	ip netns add near; ip netns add far
	ip link set eth0 down; ip link set eth0 netns near; ip -n near link set eth0 name in
	ip -n near link add out type veth peer name in netns far
	ip -n far link add out type veth peer name eth0 netns 1
	route() { # NAME, its own two addresses, and its neighbour towards the server
		ip netns exec $1 sysctl -q net.ipv4.ip_forward=1
		for link in "in $2" "out $3"; do
			ip -n $1 address add ${link#* } dev ${link% *}
			ip -n $1 link set dev ${link% *} mtu 9000 up
		done
		ip -n $1 route add `+ServerIP+` via $4
	}
	route near `+NearRouterIP+`/24 198.51.100.1/30 `+FarRouterIP+`
	route far `+FarRouterIP+`/30 198.51.100.5/30 198.51.100.6
	ip -n far route add default via 198.51.100.1
	ip address add `+ServerIP+`/32 dev eth0; ip address add 198.51.100.6/30 dev eth0; ip link set eth0 mtu 9000 up
	ip route add default via 198.51.100.5
	add_rxe eth0; restart_nfsd --rdma=20049`),
	onClient("ip route add "+ServerIP+" via "+NearRouterIP), mount)

var routedFaults = []Fault{{
	Name: "mtu-router-small", Summary: "two routers are on the way, and the link between them drops frames over 1500 bytes",
	// A veth drops what its receiving end cannot take, and the sender's routing hears nothing of it.
	inject: append(insertRouters, onServer("ip -n far link set dev in mtu 1500")),
}}
