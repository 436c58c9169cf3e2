package condition

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// everyStep returns the condition with all its steps, whatever names they need, as the scene would word them.
func everyStep(c *diagnosis.Condition, scene diagnosis.Scene) (explanation string, all []diagnosis.Step) {
	explanation, all = c.Advice(scene)
	for _, name := range namesThatStepsNeed {
		named := scene
		named.Names = diagnosis.Names{name: "x", "fabric": scene.Fabric()}
		_, more := c.Advice(named)
		all = append(all, more...)
	}
	return explanation, all
}

var namesThatStepsNeed = []string{
	"peer", "server", "mount", "local", "old_utils", "no_nfs_conf", "listener_port", "working_version", "stored_subject",
}

var partOfNFSD = regexp.MustCompile(`(?:^|[^.\w])nfsd\b|rpc\.(?:nfsd|mountd)|portlist|nfs\.conf|nfsconf|exportfs|` +
	`/etc/exports|nfs-server|nfs-mountd|svc_?rdma|fsid=`)

// isForServer leaves out what a host does about its own nfsd or its own settings.
func isForServer(step diagnosis.Step) bool {
	return step.Host == server || step.Host == diagnosis.Both || strings.Contains(step.String(), "export")
}

func TestAnotherMakersServerGetsNoStepOfNFSD(t *testing.T) {
	linuxShell := regexp.MustCompile(`^(?:dmesg|ps|rdma|ip|df|systemctl|cat|nfsrdma-doctor|fsfreeze)\b`)
	for _, maker := range []facts.Maker{ganesha, ontap, powerScale, vast, anyServer} {
		for _, c := range withVariants() {
			if c.Maker != "" {
				continue
			}
			explanation, fix := everyStep(c, diagnosis.Scene{Maker: maker})
			if c.Side == server && partOfNFSD.MatchString(explanation) && !strings.Contains(explanation, "Linux") {
				t.Errorf("%s/%s takes %s for nfsd: %s", c.Code, c.VariantName, maker, explanation)
			}
			for _, step := range fix {
				needsShell := maker.IsAppliance() && step.Host == server && linuxShell.MatchString(step.Command)
				if needsShell || isForServer(step) && partOfNFSD.MatchString(step.String()) {
					t.Errorf("%s/%s tells the admin of %s: %s", c.Code, c.VariantName, maker, step)
				}
			}
		}
	}
}

func TestAnUnknownServerNeverGetsTheStepsOfNFSDAlone(t *testing.T) {
	for _, c := range withVariants() {
		_, fix := c.Advice(diagnosis.Scene{})
		hasNeutral := slices.ContainsFunc(fix, func(s diagnosis.Step) bool { return strings.Contains(s.Text, "any other") })
		for _, step := range fix {
			isForNFSD := c.Maker == "" && isForServer(step) && partOfNFSD.MatchString(step.String())
			if isForNFSD && (!hasNeutral || !strings.Contains(step.Text, string(linux))) {
				t.Errorf("%s/%s: %s", c.Code, c.VariantName, step)
			}
		}
	}
}

func TestAMissingListenerGetsItsMakersSteps(t *testing.T) {
	for maker, want := range map[facts.Maker]string{
		linux: "portlist", ganesha: "nfsrdma", ontap: "rdma-protocols", powerScale: "isi nfs settings global view",
		vast: "virtual IP pool", anyServer: "20049", "": "portlist",
	} {
		_, fix := NoListener.Advice(diagnosis.Scene{Maker: maker})
		lines := diagnosis.StepLines(fix)
		if !strings.Contains(strings.Join(lines, "\n"), want) || len(slices.Compact(slices.Sorted(slices.Values(lines)))) < len(lines) {
			t.Errorf("%q: want %q, and no step twice, in %q", maker, want, lines)
		}
	}
}

func TestNothingOnIWARPSpeaksOfRoCE(t *testing.T) {
	partOfRoCE := regexp.MustCompile(`4791|\bPFC\b|\bGIDs?\b`)
	for _, c := range withVariants() {
		if strings.Contains(c.Summary, "RoCE") || partOfRoCE.MatchString(c.Summary) {
			continue // It is about a RoCE port, whatever else the host has.
		}
		explanation, fix := everyStep(c, diagnosis.Scene{Names: diagnosis.Names{"fabric": iwarp}})
		if part := partOfRoCE.FindString(explanation + strings.Join(diagnosis.StepLines(fix), "\n")); part != "" {
			t.Errorf("%s/%s speaks of %s", c.Code, c.VariantName, part)
		}
	}
}
