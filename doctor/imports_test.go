package doctor

import (
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/nfsrdma-doctor/nfsrdma-doctor/"

// heights is the order of docs/architecture.md.
var heights = map[string]int{
	"facts": 1, "diagnosis": 2, "internal": 3, "parsers": 4, "logcheck": 5, "stack": 6, "traffic": 6, "nfsrdma": 6,
	"report": 7, "doctor": 8, "cmd": 9,
}

func partOf(path string) string {
	for part := range heights {
		if strings.HasPrefix(path+"/", module+part+"/") {
			return part
		}
	}
	return ""
}

func TestImportsPointDown(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		from := partOf(paths[0])
		for _, path := range paths[1:] {
			if to := partOf(path); from != "" && to != from && heights[to] >= heights[from] {
				t.Errorf("%s depends on %s", paths[0], path)
			}
		}
	}
}
