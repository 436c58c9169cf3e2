//go:build lab

package labtest

import (
	"os"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// contain runs a command in the image's file tree as a container's runtime would, with the mount at /data.
// Its first argument is the network: the host's, or a dummy interface of its own.
const contain = `#!/bin/bash
set -e
if [ "$1" != inside ]; then
	[ "$1" = host ] || net=--net
	exec unshare --mount --pid --fork $net "$0" inside "$@"
fi
mount --bind /image /image; cd /image
mount --bind /mnt/ib data; mount -t proc proc proc; mount -t sysfs -o ro sysfs sys; mount -t tmpfs run run
if [ "$2" = host ]; then
	mount --rbind /dev dev
else
	ip link add eth0 up type dummy; ip address add 198.51.100.2/24 dev eth0; ip route add default via 198.51.100.1
fi
shift 2
exec chroot . "$@"
`

func TestContainers(t *testing.T) {
	l := New(t)
	recipe, err := os.ReadFile("../../contrib/container/tree.sh")
	check(t, err)
	l.Client.Put(t, "/root/tree.sh", recipe, 0o755)
	l.Client.Put(t, "/root/contain", []byte(contain), 0o755)
	l.Client.Must(t, `modprobe dummy numdummies=0; /root/tree.sh "$(command -v nfsrdma-doctor)" /image; mkdir /image/data`)
	inImage := func(network, arguments string) Outcome {
		return l.Client.Start("/root/contain " + network + " /usr/bin/nfsrdma-doctor diagnose -o json " + arguments).Outcome(t)
	}
	wantLayer := func(o Outcome, layer diagnosis.Layer, status diagnosis.Status) {
		t.Helper()
		for _, l := range o.Layers {
			if l.Layer == layer && l.Status != status {
				t.Errorf("want %s %s, got\n%s", layer, status, o)
			}
		}
	}

	// The image has all that RDMA takes.
	wantLayer(inImage("host", "/data").Want(t, diagnosis.StatusOK, ""), diagnosis.Traffic, diagnosis.StatusOK)

	o := inImage("own", "--passive /data").Want(t, diagnosis.StatusWarning, diagnosis.Verbs)
	wantLayer(o, diagnosis.Network, diagnosis.StatusSkipped)

	// A connect over Soft-RoCE from another namespace would fail the device's QP 1, and the runs after this one.
	l.Client.Must(t, `modprobe macvlan; ip netns add pod; ip link add link eth0 name net1 netns pod type macvlan mode bridge
		ip -n pod address add 192.0.2.50/24 dev net1; ip -n pod link set net1 up`)
	o = l.Client.Start("ip netns exec pod " + productName + " diagnose -o json 192.0.2.1:/export").Outcome(t)
	wantLayer(o.Want(t, diagnosis.StatusUnknown, ""), diagnosis.Network, diagnosis.StatusOK)

	// A mount that only one process sees, through a link that means something else outside.
	job := l.Client.Start(`exec unshare --mount sh -c 'mount -t tmpfs none /opt; mkdir /opt/private; ln -s /opt/private /opt/link
		mount --bind /mnt/ib /opt/private; umount /mnt/ib; echo $$ >/root/pid; echo ready; exec sleep 1000'`)
	job.AwaitOutput(t, "ready")
	pid := l.Client.Must(t, "cat /root/pid")
	o = l.Client.Diagnose(t, "--pid", pid, "/opt/link").Want(t, diagnosis.StatusOK, "")
	wantLayer(o, diagnosis.Data, diagnosis.StatusOK)
	if name := o.Targets[0].Name; !strings.HasSuffix(name, pid+"/root/opt/private") {
		t.Errorf("the target is %s", name)
	}
}
