package nfstext

import (
	"path"
	"strings"
)

// IsWithin reports whether a path is the folder, or lies below it. It goes by the names alone.
func IsWithin(name, dir string) bool {
	return dir != "" && strings.HasPrefix(path.Clean(name)+"/", strings.TrimSuffix(path.Clean(dir), "/")+"/")
}
