package render

import (
	"io"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// Change writes one line of a timeline. It is never wrapped, since such lines end up in logs.
func Change(w io.Writer, at time.Time, status diagnosis.Status, text string, options Options) error {
	t := &textReport{page: page{Options: options}}
	mark, _ := t.mark(status)
	t.line(t.paint(faint, at.Format(time.DateTime))+" ", mark, t.paint(plain, text))
	_, err := io.WriteString(w, t.text.String())
	return err
}
