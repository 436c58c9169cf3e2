package crash

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// unsupervising lists what never runs in the process whose exit status is the verdict.
var unsupervising = []string{"traffic", "nfsrdma", "doctor/worker/child.go", "doctor/live/budget.go", "lab", "lab/labtest", "bin"}

func TestEveryGoroutineOfTheSupervisorIsGuarded(t *testing.T) {
	const root = "../.."
	files, found := token.NewFileSet(), 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		exempt := slices.Contains(unsupervising, strings.TrimPrefix(filepath.ToSlash(path), root+"/"))
		switch {
		case err != nil:
			return err
		case exempt && entry.IsDir():
			return fs.SkipDir
		case exempt || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if started := startedBy(node); started != nil {
				if found++; !guarded(started) {
					t.Errorf("%s: the goroutine must be a function literal that starts with defer crash.Guard()", files.Position(node.Pos()))
				}
			}
		}
		return nil
	})
	if err != nil || found == 0 {
		t.Fatalf("%d goroutines found, %v", found, err)
	}
}

// startedBy returns the function of a go statement or of a group's Go method, or nil.
func startedBy(node ast.Node) ast.Expr {
	switch node := node.(type) {
	case *ast.GoStmt:
		return node.Call.Fun
	case *ast.CallExpr:
		if method, ok := node.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Go" && len(node.Args) == 1 {
			return node.Args[0]
		}
	}
	return nil
}

func guarded(function ast.Expr) bool {
	literal, ok := function.(*ast.FuncLit)
	if !ok || len(literal.Body.List) == 0 {
		return false
	}
	first, ok := literal.Body.List[0].(*ast.DeferStmt)
	return ok && types.ExprString(first.Call.Fun) == "crash.Guard"
}
