package bundle

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"path"

	"github.com/klauspost/compress/gzip"
)

// Pack returns the archive of the bundle, in the present format, with the files after it.
func (b Bundle) Pack(files ...File) ([]byte, error) {
	b.Format = Format
	document, err := json.MarshalIndent(b, "", "\t")
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, file := range append([]File{{DocumentName, append(document, '\n')}}, files...) {
		header := &tar.Header{
			Name: path.Join(folder, file.Name), Size: int64(len(file.Content)), Mode: 0o600, ModTime: b.Saved,
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(file.Content); err != nil {
			return nil, err
		}
	}
	err = errors.Join(archive.Close(), compressor.Close())
	return packed.Bytes(), err
}
