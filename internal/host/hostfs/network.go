package hostfs

// InHostNetwork says whether this process is in the first network namespace, and is nil if that does not show.
// Each namespace has somaxconn, and only the first has the settings of the whole stack.
func InHostNetwork() *bool {
	settings := Open("/").Sub("proc/sys/net/core")
	if !settings.Has("somaxconn") {
		return nil
	}
	return new(settings.Has("netdev_max_backlog"))
}
