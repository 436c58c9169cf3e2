package redact

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

var update = flag.Bool("update", false, "write vocabulary.txt anew")

// kernelWords stand in the lines that are quoted as evidence, and in no message of ours.
const kernelWords = `relatime noatime nodiratime nosuid nodev noexec shared master namlen acregmin acregmax acdirmin acdirmax
	mountaddr mountvers mountport mountproto local_lock statvers wdelay nocrossmnt subtree pnfs anonuid anongid uuid nohide hide
	defaults netdev nofail bg fg intr automount qdisc qlen noqueue mq brd lft forever preferred valid scope lower
	jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun utc amd64 x86_64 aarch64 smp gnu preempt
	softerr softreval noac nocto noacl nordirplus noresvport lookupcache fsc nconnect max_connect xprtsec sharecache nosharecache
	kernel net drivers infiniband ethernet mellanox updates extra weak dkms ko xz zst dummy
	nfsv3 nfsv4 auth_rpcgss grace lockd iser isert srp srpt umad nvme nvmet rds smc ko2iblnd lnet`

// TestVocabulary fails when redaction would hide a word that the code compares a value with, since
// that could change a verdict. Other new words merely show as stand-ins until the next update.
func TestVocabulary(t *testing.T) {
	all, compared := sourceWords(t)
	if *update {
		if err := os.WriteFile("vocabulary.txt", []byte(strings.Join(slices.Sorted(maps.Keys(all)), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	r := New("")
	maps.DeleteFunc(compared, func(w string, _ bool) bool { return r.known(w) })
	if len(compared) > 0 {
		t.Errorf("the vocabulary lacks %v; run:  go generate ./report/redact", slices.Sorted(maps.Keys(compared)))
	}
}

type wordSet map[string]bool

// groupNames become the keys of an event's fields.
var groupNames = regexp.MustCompile(`\(\?P?<(\w+)>`)

var escapes = regexp.MustCompile(`\\[a-zA-Z]|%[-+#0-9.*]*[a-zA-Z]`)

func (set wordSet) add(text string) {
	for _, w := range wordPattern().FindAllString(strings.ToLower(escapes.ReplaceAllString(text, " ")), -1) {
		for _, w := range append(strings.FieldsFunc(w, func(c rune) bool { return c == '-' || c == '_' }), w) {
			// A compound of plain words is known by its parts.
			plainCompound := strings.ContainsAny(w, "-_") && (!strings.Contains(w, "-") || !strings.ContainsAny(w, "0123456789"))
			if !plainCompound && !numberPattern().MatchString(w) {
				set[w] = true
			}
		}
	}
}

func (set wordSet) addLiterals(expressions ...ast.Expr) {
	for _, e := range expressions {
		if literal, ok := e.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value)
			set.add(text)
		}
	}
}

func sourceWords(t *testing.T) (all, compared wordSet) {
	all, compared = wordSet{}, wordSet{}
	all.add(kernelWords)
	for _, errno := range []syscall.Errno{
		syscall.ENOENT, syscall.EACCES, syscall.EPERM, syscall.ENOSPC, syscall.EROFS, syscall.ELOOP, syscall.EISDIR,
	} {
		all.add(errno.Error())
	}
	err := filepath.WalkDir("../..", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case slices.Contains([]string{"testdata", "lab", "nfstest", "ibsim", "redact", ".git"}, entry.Name()) && entry.IsDir():
			return filepath.SkipDir
		case strings.HasSuffix(name, ".yaml") && strings.Contains(name, "/parsers/"):
			var signatures []byte
			signatures, err = os.ReadFile(name)
			all.add(string(signatures))
			for _, group := range groupNames.FindAllStringSubmatch(string(signatures), -1) {
				compared.add(group[1])
			}
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			err = addGoWords(name, all, compared)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all, compared
}

func addGoWords(name string, all, compared wordSet) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	judges := strings.Contains(name, "check") || slices.ContainsFunc(file.Imports, func(i *ast.ImportSpec) bool {
		return strings.HasSuffix(i.Path.Value, `/diagnosis"`)
	})
	if !judges && file.Name.Name != "facts" {
		compared = wordSet{}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.BasicLit:
			all.addLiterals(n)
		case *ast.BinaryExpr:
			if n.Op == token.EQL || n.Op == token.NEQ {
				compared.addLiterals(n.X, n.Y)
			}
		case *ast.CaseClause:
			compared.addLiterals(n.List...)
		case *ast.ValueSpec:
			if file.Name.Name == "facts" {
				compared.addLiterals(n.Values...)
			}
		}
		return true
	})
	return nil
}
