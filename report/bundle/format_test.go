package bundle

import (
	"encoding"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle/bundletest"
)

var update = flag.Bool("update", false, "add the new fields to the list of the present format")

// describe gives a line for each field that a document can hold: the Go type that has it, its key and its type.
func describe(t reflect.Type, path string, lines map[string]bool) {
	for f := range t.Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Anonymous && key == "":
			describe(f.Type, path, lines)
		case f.IsExported() && key != "-":
			describeValue(f.Type, path+"."+key, lines)
		}
	}
}

func describeValue(t reflect.Type, path string, lines map[string]bool) {
	switch kind := t.Kind(); {
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && kind != reflect.Pointer:
		lines[path+" "+t.String()] = true
	case kind == reflect.Pointer:
		describeValue(t.Elem(), path, lines)
	case kind == reflect.Slice:
		describeValue(t.Elem(), path+"[]", lines)
	case kind == reflect.Map:
		describeValue(t.Elem(), path+"{}", lines)
	case kind == reflect.Struct:
		if name := t.Name(); !lines[name] {
			lines[name] = true
			describe(t, name, lines)
		}
		lines[path+" "+t.Name()] = true
	default:
		lines[path+" "+kind.String()] = true
	}
}

// TestFormatKeepsItsFields guards the fields that no recorded bundle happens to hold.
func TestFormatKeepsItsFields(t *testing.T) {
	name := fmt.Sprintf("testdata/format%d.fields", Format)
	promised, _ := os.ReadFile(name)
	present := map[string]bool{}
	describe(reflect.TypeFor[Bundle](), "Bundle", present)
	for line := range strings.Lines(string(promised)) {
		if line = strings.TrimSpace(line); !present[line] {
			t.Errorf("saved bundles hold %q: keep that field, or raise Format and convert them", line)
		}
	}
	if *update && !t.Failed() {
		var lines []string
		for line := range present {
			if strings.Contains(line, " ") {
				lines = append(lines, line+"\n")
			}
		}
		slices.Sort(lines)
		if err := os.WriteFile(name, []byte(strings.Join(lines, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if len(promised) == 0 {
		t.Errorf("%s is missing: run this test with -update", name)
	}
}

// TestFormat1OpensWhole reads a bundle that was recorded in the lab. Never record it again: it stands
// for those that users have saved.
func TestFormat1OpensWhole(t *testing.T) {
	const name = "testdata/format1.tar.gz"
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	b, err := Read(file)
	if err != nil {
		t.Fatal(err)
	}
	if target := b.Hosts[0].Targets[0]; target.Mount.MountPoint != "/mnt/ib" || target.Path.Device != "rxe0" || target.Probe.ToServer.Lost == 0 {
		t.Errorf("got %+v", target)
	}

	var saved, understood any
	archive := bundletest.Unpack(t, name)
	encoded, _ := json.Marshal(b)
	if err := errors.Join(json.NewDecoder(strings.NewReader(archive[512:])).Decode(&saved), json.Unmarshal(encoded, &understood)); err != nil {
		t.Fatal(err)
	}
	wantWithin(t, "", saved, understood)
}

func wantWithin(t *testing.T, path string, saved, understood any) {
	switch saved := saved.(type) {
	case map[string]any:
		object, _ := understood.(map[string]any)
		for key, value := range saved {
			wantWithin(t, path+"."+key, value, object[key])
		}
	case []any:
		list, _ := understood.([]any)
		for i, value := range saved {
			if i >= len(list) {
				t.Fatalf("%s has lost elements", path)
			}
			wantWithin(t, path+"[]", value, list[i])
		}
	default:
		if saved != understood {
			t.Errorf("%s was %v, and is read as %v", path, saved, understood)
		}
	}
}
