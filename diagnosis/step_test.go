package diagnosis

import (
	"slices"
	"testing"
)

func TestAdviceFitsTheScene(t *testing.T) {
	c := &Condition{Fix: []Step{
		{Text: "Look at {interface}", Command: "ip link show {interface}", Host: Server},
		Step{Text: "Allow UDP port 4791"}.On("RoCE"),
	}}
	for _, test := range []struct {
		names Names
		want  []string
	}{
		{nil, []string{"On the server, look at INTERFACE:  ip link show INTERFACE", "With RoCE, allow UDP port 4791"}},
		{Names{"interface": "a;b", "fabric": "iWARP"}, []string{"On the server, look at a;b:  ip link show 'a;b'"}},
		{Names{"interface": "ib0", "fabric": "RoCE"}, []string{"On the server, look at ib0:  ip link show ib0", "Allow UDP port 4791"}},
	} {
		_, fix := c.Advice(Scene{Names: test.names})
		if got := StepLines(fix); !slices.Equal(got, test.want) {
			t.Errorf("%v: got %q", test.names, got)
		}
	}
}

func TestANameCannotBecomeTheCommandOfAStep(t *testing.T) {
	const name = "/mnt/a:  reboot"
	step := ParseStep(Step{Text: "Unmount " + name, Command: "umount " + Shell(name)}.String())
	if step.Text != "Unmount /mnt/a:  reboot" || step.Command != `umount '/mnt/a:''  reboot'` {
		t.Errorf("got %+v", step)
	}
	_, fix := (&Condition{Fix: []Step{{Text: "Reseat the cable at {hop}"}}}).Advice(Scene{Names: Names{"hop": "a:   reboot"}})
	if step := ParseStep(fix[0].String()); step.Text != "Reseat the cable at a: reboot" || step.Command != "" {
		t.Errorf("a step with no command became %+v", step)
	}
}
