package render

import (
	"io"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Change writes one line of a timeline. It is never wrapped, since such lines end up in logs.
func Change(w io.Writer, c facts.Change, options Options) error {
	t := &textReport{page: page{Options: options}}
	mark, _ := t.mark(diagnosis.Status(c.Status))
	t.line(t.paint(faint, c.Time.Format(time.DateTime))+" ", mark, t.paint(plain, c.Text))
	_, err := io.WriteString(w, t.text.String())
	return err
}
