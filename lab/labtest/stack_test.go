//go:build lab

package labtest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// TestLowerLayers covers what a fixture tree cannot: netlink's answers, namespaces and a process's access.
// The runs are passive, and so share one lab.
func TestLowerLayers(t *testing.T) {
	l := New(t)
	const container = `modprobe veth; ip netns add box; ip link add outside type veth peer name eth0 netns box; ip link set outside up
		ip -n box address add 198.51.100.2/24 dev eth0; ip -n box link set eth0 up; ip -n box route add default via 198.51.100.1`
	for _, c := range []struct {
		name, change, undo string
		// wrapper runs the product.
		wrapper, target string
		verdict, says   string
	}{
		{name: "memlock", wrapper: "prlimit --memlock=65536 setpriv --bounding-set=-ipc_lock", verdict: "warning verbs.memlock"},
		{
			name: "no provider", change: "mkdir /root/away; mv /etc/libibverbs.d/rxe.driver /root/away", undo: "mv /root/away/* /etc/libibverbs.d",
			verdict: "warning verbs.no-provider", says: "rxe0",
		},
		{
			name: "nodes for root alone", change: "chmod o-rw /dev/infiniband/*", undo: "chmod o+rw /dev/infiniband/*",
			wrapper: "setpriv --reuid=tester --regid=tester --clear-groups", verdict: "warning verbs.no-device-node", says: "as root",
		},
		{
			name: "a container whose veth is called eth0 too", change: container, undo: "ip netns delete box", wrapper: "ip netns exec box",
			verdict: "ok ",
		},
		{
			name:   "a tunnel over the RDMA interface",
			change: "modprobe ipip; ip link add tun7 up type ipip local 192.0.2.2 remote 192.0.2.1 dev eth0; ip address add 198.51.100.2/24 dev tun7",
			undo:   "ip link delete tun7", target: "198.51.100.1:/export", verdict: "fault network.route-not-rdma", says: "through tun7",
		},
		{
			name:   "a VLAN that is down",
			change: "ip link add link eth0 name eth0.7 type vlan id 7; ip address add 198.51.100.2/24 dev eth0.7", undo: "ip link delete eth0.7",
			target: "198.51.100.1:/export", verdict: "fault network.interface-down", says: "ip link set eth0.7 up",
		},
		{
			name: "two ports in one subnet",
			change: `modprobe dummy numdummies=0; ip link add second0 up type dummy; ip address add 192.0.2.3/24 dev second0 metric 9
				rdma link add rxe1 type rxe netdev second0`,
			undo: "rdma link delete rxe1; ip link delete second0", verdict: "warning network.arp-flux", says: "eth0 and second0",
		},
		{
			name: "a blackhole", change: "ip route add blackhole 192.0.2.1", undo: "ip route delete 192.0.2.1",
			verdict: "fault network.no-route", says: "(?s)blackhole.*show table all match 192.0.2.1",
		},
		{name: "the address is gone", change: "ip address flush dev eth0", verdict: "fault network.no-route", says: "192.0.2.2/BITS dev eth0"},
		{
			name:    "Soft-RoCE under a bridge",
			change:  "modprobe bridge; ip link add br0 up type bridge; ip link set eth0 master br0; ip address add 192.0.2.2/24 dev br0; sleep 1",
			verdict: "fault network.soft-roce-misplaced", says: "type rxe netdev br0",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			l.Client.Must(t, c.change)
			defer l.Client.Must(t, c.undo)
			o := l.Client.Start(strings.Join([]string{c.wrapper, productName, "diagnose --passive -o json", c.target}, " ")).Outcome(t)
			if got := string(o.Verdict.Status) + " " + string(o.Verdict.Code); got != c.verdict {
				t.Fatalf("want %s, got\n%s", c.verdict, o)
			}
			if c.says == "" {
				return
			}
			if advice := o.Findings[0].Title + "\n" + strings.Join(o.Findings[0].Fix, "\n"); !regexp.MustCompile(c.says).MatchString(advice) {
				t.Errorf("nothing like %q in\n%s", c.says, advice)
			}
		})
	}
}

func TestTheFixForMissingDeviceNodesWorks(t *testing.T) {
	l := New(t, "user-verbs-missing")
	for _, step := range l.Client.Diagnose(t, "--passive").Finding(t, "verbs.no-device-node").Fix {
		_, command, _ := strings.Cut(step, ":  ")
		l.Client.Must(t, command)
	}
	l.Client.Diagnose(t, "--passive").Want(t, diagnosis.StatusOK, "")
}
