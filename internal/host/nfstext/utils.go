package nfstext

import "strings"

// UtilsVersion returns the version of nfs-utils in a package's, such as "1:2.6.2-4" or "2.3.3-59.el8.x86_64".
// It keeps the release for RHEL 8 alone, whose 2.3.3 gained the settings of later versions.
func UtilsVersion(packaged string) string {
	packaged, _, _ = strings.Cut(strings.TrimSpace(packaged), " ")
	version, release, _ := strings.Cut(packaged, "-")
	version = version[strings.Index(version, ":")+1:]
	if number, _, isRHEL8 := strings.Cut(release, ".el8"); isRHEL8 {
		return version + "-" + number
	}
	return version
}
