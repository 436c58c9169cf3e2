package qemu

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"sync"
	"syscall"
	"time"
)

type object = map[string]any

// monitor speaks QMP, QEMU's control protocol.
type monitor struct {
	mu      sync.Mutex
	conn    *net.UnixConn
	answers *json.Decoder
	greeted bool
}

func newMonitor(conn *net.UnixConn) *monitor {
	return &monitor{conn: conn, answers: json.NewDecoder(conn)}
}

// execute runs a command, handing the files to QEMU with it, and decodes its answer into a result that is not nil.
func (m *monitor) execute(command string, arguments object, result any, files ...*os.File) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.conn.SetDeadline(time.Now().Add(time.Minute)); err != nil {
		return err
	}
	if !m.greeted {
		m.greeted = true
		var greeting object
		if err := m.answers.Decode(&greeting); err != nil {
			return fmt.Errorf("QEMU did not start: %w", err)
		}
		if err := m.exchange("qmp_capabilities", nil, nil, nil); err != nil {
			return err
		}
	}
	if err := m.exchange(command, arguments, result, files); err != nil {
		return fmt.Errorf("QEMU %s: %w", command, err)
	}
	return nil
}

func (m *monitor) exchange(command string, arguments object, result any, files []*os.File) error {
	request, err := json.Marshal(struct {
		Execute   string `json:"execute"`
		Arguments object `json:"arguments,omitempty"`
	}{command, arguments})
	if err != nil {
		return err
	}
	var rights []byte
	for _, file := range files {
		rights = append(rights, syscall.UnixRights(int(file.Fd()))...)
	}
	if _, _, err := m.conn.WriteMsgUnix(request, rights, nil); err != nil {
		return err
	}
	for {
		var answer struct {
			Return json.RawMessage
			Error  *struct{ Desc string }
		}
		switch err := m.answers.Decode(&answer); {
		case err != nil:
			return err
		case answer.Error != nil:
			return fmt.Errorf("refused: %s", answer.Error.Desc)
		case answer.Return == nil: // an event
		case result == nil:
			return nil
		default:
			return json.Unmarshal(answer.Return, result)
		}
	}
}

// migrate moves all state but the memory to the file ("migrate") or from it ("migrate-incoming").
func (m *monitor) migrate(ctx context.Context, direction string, file *os.File) error {
	leaveMemory := object{"capabilities": []object{{"capability": "x-ignore-shared", "state": true}}}
	if err := m.execute("migrate-set-capabilities", leaveMemory, nil); err != nil {
		return err
	}
	if err := m.execute("getfd", object{"fdname": "state"}, nil, file); err != nil {
		return err
	}
	if err := m.execute(direction, object{"uri": "fd:state"}, nil); err != nil {
		return err
	}
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		var progress struct {
			Status string
			Reason string `json:"error-desc"`
		}
		switch err := m.execute("query-migrate", nil, &progress); {
		case err != nil:
			return err
		case progress.Status == "completed":
			return nil
		case progress.Status == "failed":
			return fmt.Errorf("QEMU %s: %s", direction, progress.Reason)
		}
	}
	return ctx.Err()
}
