package facts

import "slices"

// Permission is a set of the three bits that a file's mode has for one class of users.
type Permission uint32

// The permissions.
const (
	MaySearch Permission = 1 << iota
	MayWrite
	MayRead
)

// Has reports whether p includes all of wanted.
func (p Permission) Has(wanted Permission) bool { return p&wanted == wanted }

// SentGroups is how many supplementary groups a call with sec=sys carries.
const SentGroups = 16

// Caller is a user's identity on this host.
type Caller struct {
	UID uint32 `json:"uid"`
	GID uint32 `json:"gid"`
	// Groups are the supplementary ones, in the kernel's order.
	Groups []uint32 `json:"groups,omitempty"`
}

// AsSent returns the caller as sec=sys shows it to a server.
func (c Caller) AsSent() Caller {
	c.Groups = c.Groups[:min(len(c.Groups), SentGroups)]
	return c
}

// Denial is a permission that the mount refused to the user who ran the program.
type Denial struct {
	// Path is the file that was asked for, or the directory above it that may not be searched.
	Path   string     `json:"path" redact:"file"`
	Wanted Permission `json:"wanted"`
	Caller Caller     `json:"caller"`
	// Owner, Group and Mode are those of Path, as the mount shows them.
	Owner uint32 `json:"owner"`
	Group uint32 `json:"group"`
	Mode  uint32 `json:"mode"`

	// Granted is the server's reply to ACCESS. NotAsked says why there is none.
	Granted  *Permission `json:"granted,omitempty"`
	NotAsked string      `json:"not_asked,omitempty"`
	// LaterGroupsHelp says whether the server grants it when the caller's groups beyond the sixteenth are sent.
	LaterGroupsHelp *bool `json:"later_groups_help,omitempty"`
	// ReadOnly says whether the server refuses to write for anybody.
	ReadOnly *bool `json:"read_only,omitempty"`
}

// ModeAllows reports whether the mode by itself gives the user what was wanted. Root gets no special treatment.
func (d *Denial) ModeAllows(user Caller) bool {
	switch {
	case user.UID == d.Owner:
		return Permission(d.Mode >> 6).Has(d.Wanted)
	case user.GID == d.Group, slices.Contains(user.Groups, d.Group):
		return Permission(d.Mode >> 3).Has(d.Wanted)
	}
	return Permission(d.Mode).Has(d.Wanted)
}

// UnmappedOwner is a file that the mount shows as nobody's, though the server names an owner or a group.
type UnmappedOwner struct {
	Path string `json:"path" redact:"file"`
	// Name and Domain are the two halves of the server's NAME@DOMAIN.
	Name    string `json:"name" redact:"place"`
	Domain  string `json:"domain" redact:"place"`
	IsGroup bool   `json:"is_group,omitempty"`
	// LocalDomain is that of this host's idmapd.conf, and empty where that sets none.
	LocalDomain string `json:"local_domain,omitempty" redact:"place"`
}
