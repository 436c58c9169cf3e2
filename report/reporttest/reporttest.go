// Package reporttest lets any test hold a report to the published formats.
package reporttest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

var schema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	return compiler.Compile(filepath.Join(string(bytes.TrimSpace(root)), "docs/report.schema.json"))
})

// Validate checks the output of -o json against the JSON Schema, and the same report as metrics
// against the rules of "promtool check metrics".
func Validate(output []byte) error {
	published, err := schema()
	if err != nil {
		return err
	}
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(output))
	if err != nil {
		return err
	}
	return errors.Join(published.Validate(instance), lintMetrics(output))
}

func lintMetrics(output []byte) error {
	var report diagnosis.Report
	var metrics bytes.Buffer
	if err := errors.Join(json.Unmarshal(output, &report), render.Prometheus(&metrics, &report, render.Options{})); err != nil {
		return err
	}
	problems, err := promlint.New(&metrics).Lint()
	for _, p := range problems {
		err = errors.Join(err, fmt.Errorf("%s: %s", p.Metric, p.Text))
	}
	return err
}
