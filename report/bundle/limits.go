package bundle

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// The limits lie far above a host with thousands of mounts, and stop a file that expands without end.
const (
	// MaxHosts is as many as one analysis takes.
	MaxHosts    = 4096
	maxDocument = 128 << 20
	// maxEntries is for all lists together. An entry of three bytes can take a kilobyte of memory.
	maxEntries = 500_000
)

// ErrTooLarge refuses a bundle before it is decoded.
var ErrTooLarge = errors.New("the bundle is past a limit")

// checkSize leaves it to the decoder to say what is wrong with invalid JSON.
func checkSize(document []byte) error {
	if len(document) > maxDocument {
		return fmt.Errorf("%w: its facts take more than %d MiB", ErrTooLarge, maxDocument>>20)
	}
	commas := bytes.Count(document, []byte{','})
	if commas < MaxHosts {
		return nil
	}
	var outline struct {
		Hosts []struct{} `json:"hosts"`
	}
	_ = json.Unmarshal(document, &outline)
	if len(outline.Hosts) > MaxHosts {
		return fmt.Errorf("%w: it holds more than %d hosts", ErrTooLarge, MaxHosts)
	}
	if commas >= maxEntries && hasTooManyEntries(document) {
		return fmt.Errorf("%w: its lists have more than %d entries", ErrTooLarge, maxEntries)
	}
	return nil
}

func hasTooManyEntries(document []byte) bool {
	const deepest = 100
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	var open []json.Token
	for entries := 0; entries <= maxEntries && len(open) <= deepest; {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		if token == json.Delim(']') || token == json.Delim('}') {
			open = open[:len(open)-1]
			continue
		}
		if len(open) > 0 && open[len(open)-1] == json.Delim('[') {
			entries++
		}
		if _, opens := token.(json.Delim); opens {
			open = append(open, token)
		}
	}
	return true
}
