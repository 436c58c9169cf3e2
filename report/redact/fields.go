package redact

import "strings"

// kind says how the strings of a field are treated. A field of the facts gives it in its "redact" tag.
// One without the tag is text, of which numbers and known words are kept.
type kind string

const (
	// place is a host's name, a path or HOST:/PATH. It is replaced even where it is a known word.
	place kind = "place"
	// file is a path that may be relative.
	file kind = "file"
	// release names a version of software, to which a site may have added words of its own.
	release kind = "release"
	// owner names a user, a job or a container. It is replaced even where it is a number or a known word.
	owner kind = "owner"
	// code is a finding's code, or a signature's identifier. Only the program's own are kept.
	code kind = "code"
	// quote is text that is only shown, so that nobody needs the original.
	quote kind = "quote"
	// public is kept whole. It comes from the kernel, a vendor or this program, and never from a site.
	public kind = "public"
)

// of reads a map's tag, such as "keys=public,[server]=place", for its keys or for the value under one key.
func (k kind) of(part string) kind {
	for entry := range strings.SplitSeq(string(k), ",") {
		if name, value, _ := strings.Cut(entry, "="); name == part {
			return kind(value)
		}
	}
	return ""
}
