package bundle

import (
	"archive/tar"
	"encoding/json"
	"io"
	"path"

	"github.com/klauspost/compress/gzip"
)

// ReportName is the member that holds the report of the run that saved the bundle.
const ReportName = "report.json"

// SavedStatus returns the status of the verdict that a bundle was saved with, or "" if that part of
// it is damaged. For any other file it returns [ErrNotBundle].
func SavedStatus(from io.Reader) (string, error) {
	plain, err := gzip.NewReader(from)
	if err != nil {
		return "", ErrNotBundle
	}
	archive := tar.NewReader(io.LimitReader(plain, maxArchive))
	first, err := archive.Next()
	if err != nil || first.Name != path.Join(folder, DocumentName) {
		return "", ErrNotBundle
	}
	return statusIn(archive), nil
}

func statusIn(archive *tar.Reader) string {
	for {
		member, err := archive.Next()
		if err != nil {
			return ""
		}
		if member.Name == path.Join(folder, ReportName) {
			var report struct{ Verdict struct{ Status string } }
			_ = json.NewDecoder(io.LimitReader(archive, maxDocument)).Decode(&report) // a damaged report has no status
			return report.Verdict.Status
		}
	}
}
