package facts

// Tools is what the pasted runs of other programs showed.
type Tools struct {
	Runs []ToolRun `json:"runs,omitempty"`
}

// ToolRun is one run of a program such as perftest, rping or pingpong.
type ToolRun struct {
	Program string `json:"program"`
	Role    Role   `json:"role,omitempty"`
	Source  Source `json:"source,omitzero"`
}
