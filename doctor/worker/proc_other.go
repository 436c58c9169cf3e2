//go:build !linux

package worker

import "os"

func executable() (string, error) { return os.Executable() }

func setLabel(string) {}

func withholdInheritedFiles() {}

func blocked(int) bool { return true }

// Stuck finds nothing here: only Linux shows other runs' workers.
func Stuck(string) []int { return nil }
