package doctor

import (
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/nfsrdma-doctor/nfsrdma-doctor/"

// heights is the order of docs/architecture.md. A helper in internal/ stands as high as what it imports.
var heights = map[string]int{
	"facts": 1, "diagnosis": 2, "parsers": 3, "stack": 4, "traffic": 4, "nfsrdma": 4,
	"internal/userfile": 5, "internal/live": 6, "internal/doctor": 6, "internal/analysis": 7, "cmd": 8,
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
