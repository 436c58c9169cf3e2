package diagnosis

// followPath is the step that every finding on the fabric's side ends with, until the way has been walked.
func followPath(scene Scene) []Step {
	if len(scene.Host.Walks) > 0 || scene.IsOmniPath() {
		return nil
	}
	step := Step{Text: "Follow the way through the fabric, to name the hop", Command: "nfsrdma-doctor path"}
	switch {
	case scene.Target == nil && scene.Host.Server != nil:
		step.Host = Client
	case scene.Target != nil && scene.Has("mount"):
		step.Command += " {mount}"
	case scene.Has("server"):
		step.Command += " {server}"
	}
	return []Step{step.filled(scene)}
}
