package doctor

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// hostInput is one host's text, as a file of its own would bring it.
type hostInput struct{ host, text string }

// harmlessInputs show healthy hosts, routine messages and nothing at all.
var harmlessInputs = []hostInput{
	{"login1", "[    3.1] RPC: Registered rdma transport module.\n"},
	{"login2", "[    9.4] mlx5_core 0000:3b:00.0: firmware version: 22.39.1002\n"},
	{"build1", "[   12.0] usb 1-1: new high-speed USB device number 2 using xhci_hcd\n"},
}

// drawInputs gives each of a few hosts one of the scenarios that speak of a single host.
func drawInputs(t *testing.T, random *rand.Rand) []hostInput {
	t.Helper()
	scenarios := programScenarios(t)
	var inputs []hostInput
	for _, host := range []string{"node1", "node2", "node3"} {
		for {
			_, text, _ := strings.Cut(string(scenarios[random.IntN(len(scenarios))].Data), "\n")
			hosts := readInputs(t, []hostInput{{host, text}})
			if len(hosts) == 1 && hosts[0].Name == host {
				inputs = append(inputs, hostInput{host, text})
				break
			}
		}
	}
	return inputs
}

func readInputs(t *testing.T, inputs []hostInput) []*facts.Host {
	t.Helper()
	reader := parsers.Rules{}.NewReader()
	for _, input := range inputs {
		if err := reader.Read(input.host+".txt", input.host, strings.NewReader(input.text)); err != nil {
			t.Fatal(err)
		}
	}
	return reader.Hosts()
}

func shuffled[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func TestNoOrderChangesTheVerdict(t *testing.T) {
	random, checks := rand.New(rand.NewPCG(3, 4)), Checks()
	for range 40 {
		inputs := drawInputs(t, random)
		want := diagnosis.Judge(checks, readInputs(t, inputs)...).Verdict
		hosts := shuffled(random, readInputs(t, shuffled(random, inputs)))
		if got := diagnosis.Judge(shuffled(random, checks), hosts...).Verdict; got != want {
			t.Fatalf("got %+v\nwant %+v\nof %q", got, want, inputs)
		}
	}
}

func TestHarmlessEvidenceChangesNoVerdict(t *testing.T) {
	random, checks := rand.New(rand.NewPCG(5, 6)), Checks()
	for range 40 {
		inputs := drawInputs(t, random)
		want := diagnosis.Judge(checks, readInputs(t, inputs)...).Verdict
		padded := shuffled(random, slices.Concat(inputs, harmlessInputs))
		got := diagnosis.Judge(checks, readInputs(t, padded)...).Verdict
		// An ok verdict lists the layers that were seen, and more evidence may show more of them.
		if got.Code != want.Code || want.Code != "" && got != want {
			t.Fatalf("got %+v\nwant %+v\nof %q", got, want, inputs)
		}
	}
}
