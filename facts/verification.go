package facts

// Verification is what reading a file back showed.
type Verification struct {
	// NotRun says why no I/O was tried.
	NotRun    string `json:"not_run,omitempty"`
	File      string `json:"file,omitempty"`
	BytesRead int64  `json:"bytes_read,omitempty"`
	// Hung names the operation that never returned.
	Hung string `json:"hung,omitempty"`
	// LeftFile is a scratch file that could not be removed.
	LeftFile string `json:"left_file,omitempty"`
}

// Passed reports whether data was read, and nothing failed.
func (v *Verification) Passed() bool { return v.BytesRead > 0 && v.Hung == "" }
