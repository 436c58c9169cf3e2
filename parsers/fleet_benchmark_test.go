package parsers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

const ibstatAdapter = `CA 'mlx5_%d'
	CA type: MT4123
	Number of ports: 1
	Firmware version: 20.39.1002
	Node GUID: 0x%016[2]x
	Port 1:
		State: Active
		Physical state: LinkUp
		Rate: 200
		Base lid: %[2]d
		SM lid: 1
		Port GUID: 0x%016[2]x
		Link layer: InfiniBand
`

// ibstatOfCluster starts each host's output with the heading and each line with the label. Both may hold HOST.
func ibstatOfCluster(hosts int, heading, label string) string {
	const adapters = 4
	var text strings.Builder
	for host := range hosts {
		name := strings.NewReplacer("HOST", fmt.Sprint("node", host))
		text.WriteString(name.Replace(heading))
		for adapter := range adapters {
			for line := range strings.Lines(fmt.Sprintf(ibstatAdapter, adapter, 2+host*adapters+adapter)) {
				text.WriteString(name.Replace(label) + line)
			}
		}
	}
	return text.String()
}

var clusterForms = []struct{ name, heading, label string }{
	{"pdsh", "", "HOST: "},
	{"prompts", "[root@HOST ~]# ibstat\n", ""},
	{"dshbak", "----------------\nHOST\n----------------\n", ""},
	{"ansible", "HOST | CHANGED | rc=0 >>\n", ""},
}

func TestHostsStayApartFarIntoALargeInput(t *testing.T) {
	const count = 600
	for _, form := range clusterForms {
		hosts, err := parsers.Parse("input", ibstatOfCluster(count, form.heading, form.label))
		if err != nil || len(hosts) != count {
			t.Fatalf("%s: got %d hosts and the error %v", form.name, len(hosts), err)
		}
		if last := hosts[count-1]; last.Name != "node599" || len(last.Devices) != 4 {
			t.Errorf("%s: got %s with %d devices", form.name, last.Name, len(last.Devices))
		}
	}
}

func BenchmarkIbstatOfACluster(b *testing.B) {
	for _, form := range clusterForms {
		for _, count := range []int{400, 4000} {
			b.Run(fmt.Sprintf("%s/%d hosts", form.name, count), func(b *testing.B) {
				text := ibstatOfCluster(count, form.heading, form.label)
				b.ReportAllocs()
				for b.Loop() {
					hosts, err := parsers.Parse("input", text)
					if err != nil || len(hosts) != count {
						b.Fatalf("got %d hosts and the error %v", len(hosts), err)
					}
				}
			})
		}
	}
}
