package ibwalk

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/umad"
)

// askManager notes whether the subnet manager answered. The answer is nil if it did not, or refused.
func (w *walker) askManager(ctx context.Context, request umad.Request, what attribute) ([]byte, error) {
	manager := &facts.SubnetManager{LID: w.Local.ManagerLID}
	if manager.LID == 0 {
		w.walk.Manager = manager
		return nil, nil
	}
	request.LID, request.SL, request.Timeout = manager.LID, w.Local.ManagerSL, managerTimeout
	answer, err := w.get(ctx, request, new(int))
	if err != nil && endOf(err) == "" {
		return nil, err
	}
	const noRecords = refusal(0x0300)
	manager.Answered, manager.NoPath = !errors.Is(err, umad.ErrSilent), errors.Is(err, noRecords)
	manager.Source = facts.Source{Name: fmt.Sprintf("%s of LID %d", what.name, manager.LID), Text: "answered"}
	if err != nil {
		manager.Source.Text = err.Error()
	}
	w.walk.Manager = manager
	return answer, nil
}

// greetManager asks what costs the manager least. Ports stay active when it dies, so nothing else shows that.
func (w *walker) greetManager(ctx context.Context) error {
	_, err := w.askManager(ctx, newGet(umad.ClassAdministration, classPortInfo, 0), classPortInfo)
	return err
}

// findLID asks for the path to a port, as the kernel does before it connects. It returns 0 if there is none.
func (w *walker) findLID(ctx context.Context, to Destination) (int, error) {
	const (
		givenAt                                  = 48
		bothGIDs, oneReversiblePath, inPartition = 3 << 2, 3 << 11, 1 << 13
	)
	request := newGet(umad.ClassAdministration, pathRecord, 0)
	record, given := request.MAD[recordAt:], uint64(bothGIDs|oneReversiblePath)
	copy(record[8:], to.GID[:])
	copy(record[24:], w.Local.GID[:])
	record[49] = 0x80 | 1
	if to.PKey != 0 {
		given |= inPartition
		binary.BigEndian.PutUint16(record[50:], to.PKey)
	}
	binary.BigEndian.PutUint64(request.MAD[givenAt:], given)
	answer, err := w.askManager(ctx, request, pathRecord)
	if answer == nil {
		return 0, err
	}
	return word(answer, recordAt+40), nil
}
