package reporttest

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

func TestTheSchemaNamesExactlyTheFieldsOfAReport(t *testing.T) {
	published, err := schema()
	if err != nil {
		t.Fatal(err)
	}
	compareFields(t, "report", reflect.TypeFor[diagnosis.Report](), published)
}

func compareFields(t *testing.T, where string, goType reflect.Type, s *jsonschema.Schema) {
	t.Helper()
	if goType.Kind() == reflect.Slice {
		goType, s = goType.Elem(), s.Items2020
	}
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	if goType.Kind() != reflect.Struct || goType == reflect.TypeFor[time.Time]() {
		return
	}
	described := map[string]*jsonschema.Schema{}
	for ; s != nil; s = s.Ref {
		maps.Copy(described, s.Properties)
	}
	for _, field := range reflect.VisibleFields(goType) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case !field.IsExported() || field.Anonymous || name == "-":
		case described[name] == nil:
			t.Errorf("docs/report.schema.json lacks %s.%s", where, name)
		default:
			compareFields(t, where+"."+name, field.Type, described[name])
			delete(described, name)
		}
	}
	for name := range described {
		t.Errorf("%s.%s is published, and a report no longer has it", where, name)
	}
}

func TestValidateRefusesWhatBreaksTheFormats(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*diagnosis.Report)
		valid  bool
	}{
		"an empty report":   {func(*diagnosis.Report) {}, true},
		"an unknown status": {func(r *diagnosis.Report) { r.Verdict.Status = "fine" }, false},
		"null for a list":   {func(r *diagnosis.Report) { r.Findings = nil }, false},
		"no base unit":      {func(r *diagnosis.Report) { r.Measurements = []diagnosis.Measurement{{Name: "took_milliseconds"}} }, false},
	} {
		report := diagnosis.Judge(nil)
		c.change(report)
		output, err := json.Marshal(report)
		if err != nil {
			t.Fatal(err)
		}
		if err := Validate(output); (err == nil) != c.valid {
			t.Errorf("%s: %v", name, err)
		}
	}
}
