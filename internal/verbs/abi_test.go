//go:build linux && cgo && !guest

package verbs

import (
	"debug/dwarf"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// declarations is what the C compiler made of link.h.
type declarations struct {
	structs   map[string]*dwarf.StructType
	constants map[string]int64
}

func compile(t *testing.T, flags ...string) declarations {
	t.Helper()
	object := filepath.Join(t.TempDir(), "link.o")
	flags = append(flags, "-g", "-fno-eliminate-unused-debug-types", "-c", "-o", object, "-x", "c", "link.h")
	if output, err := exec.Command("cc", flags...).CombinedOutput(); err != nil {
		t.Fatalf("this test needs libibverbs-dev and librdmacm-dev: %v\n%s", err, output)
	}
	file, err := elf.Open(object)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	data, err := file.DWARF()
	if err != nil {
		t.Fatal(err)
	}

	found := declarations{map[string]*dwarf.StructType{}, map[string]int64{}}
	for entries := data.Reader(); ; {
		entry, err := entries.Next()
		if err != nil {
			t.Fatal(err)
		}
		if entry == nil {
			return found
		}
		switch declared, _ := data.Type(entry.Offset); declared := declared.(type) {
		case *dwarf.StructType:
			found.structs[declared.StructName] = declared
		case *dwarf.EnumType:
			for _, constant := range declared.Val {
				found.constants[constant.Name] = constant.Val
			}
		}
	}
}

func TestABI(t *testing.T) {
	ours := compile(t)
	theirs := compile(t, "-DND_ABI_H", "-include", "infiniband/verbs.h", "-include", "rdma/rdma_cma.h")
	header, err := os.ReadFile("abi.h")
	if err != nil {
		t.Fatal(err)
	}

	for _, name := range regexp.MustCompile(`\b(IBV|RDMA)_\w+`).FindAllString(string(header), -1) {
		if want, known := theirs.constants[name]; !known || ours.constants[name] != want {
			t.Errorf("%s is %d, and %d in rdma-core (known: %t)", name, ours.constants[name], want, known)
		}
	}

	// nd_symbols has a pointer to each function, and so brings in the prototypes.
	names := []string{"nd_symbols"}
	for _, match := range regexp.MustCompile(`(?m)^(?:struct|union) (\w+) \{`).FindAllStringSubmatch(string(header), -1) {
		names = append(names, match[1])
	}
	for _, name := range names {
		our, their := ours.structs[name], theirs.structs[name]
		if their == nil {
			t.Fatalf("rdma-core has no %s", name)
		}
		compareMembers(t, name, our, their)
		switch {
		case our.Field[len(our.Field)-1].Name == "rest":
		case name == "ibv_port_attr" && our.Size() >= their.Size(): // it has grown between releases
		case our.Size() != their.Size():
			t.Errorf("%s has %d bytes, and %d in rdma-core", name, our.Size(), their.Size())
		}
	}
}

func compareMembers(t *testing.T, path string, ours, theirs *dwarf.StructType) {
	t.Helper()
	for _, our := range ours.Field {
		if strings.HasPrefix(our.Name, "unused") || our.Name == "rest" {
			continue
		}
		name := path + "." + our.Name
		var their *dwarf.StructField
		for _, candidate := range theirs.Field {
			if candidate.Name == our.Name && candidate.ByteOffset == our.ByteOffset {
				their = candidate
			}
		}
		if their == nil {
			t.Errorf("rdma-core has no %s at offset %d", name, our.ByteOffset)
			continue
		}
		if nested, ok := our.Type.(*dwarf.StructType); ok && nested.StructName == "" {
			compareMembers(t, name, nested, their.Type.(*dwarf.StructType))
		} else if got, want := sizes(our.Type), sizes(their.Type); got != want {
			t.Errorf("%s has the sizes %v, and %v in rdma-core", name, got, want)
		}
	}
}

// sizes returns a member's size or, for a pointer to a function, those of its result and parameters.
func sizes(member dwarf.Type) (all [8]int64) {
	all[0] = member.Size()
	if pointer, ok := member.(*dwarf.PtrType); ok {
		if function, ok := pointer.Type.(*dwarf.FuncType); ok {
			for i, each := range append([]dwarf.Type{function.ReturnType}, function.ParamType...) {
				all[i] = each.Size()
			}
		}
	}
	return all
}
