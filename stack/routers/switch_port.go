package routers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/route"
)

// announced is nil if LLDP named no neighbour.
func (w *way) announced() *facts.Announcement {
	if len(w.hops) < 2 || w.hops[1].In == nil {
		return nil
	}
	return w.hops[1].In.Announced
}

// switchPort writes "leaf3 port Ethernet1/7", or "".
func (w *way) switchPort() string {
	if w.announced() == nil {
		return ""
	}
	return route.HopName(&w.hops[1]) + " port " + w.hops[1].In.Name
}

func (w *way) judgeSwitchPort() {
	announced := w.announced()
	if announced == nil {
		if w.Unheard != "" {
			w.note("No switch is named: %s. Switches announce themselves every 30 s; 'path --wait-for-lldp' waits "+
				"that long.", w.Unheard)
		}
		return
	}
	w.drawing.Hops[0].Link.Detail = w.announcedSettings()
	if announced.PFC != nil && w.walk.Fabric == topology.RoCE {
		w.comparePFC(*announced.PFC)
	}
}

func (w *way) announcedSettings() string {
	var settings []string
	if largest := w.announced().MaxFrame; largest > 0 {
		settings = append(settings, "frames of up to "+units.Bytes(largest))
	}
	if pfc := w.announced().PFC; pfc != nil && w.walk.Fabric == topology.RoCE {
		settings = append(settings, "PFC "+diagnosis.Priorities(*pfc))
	}
	return strings.Join(settings, ", ")
}

func (w *way) quoteAnnouncement() []facts.Source {
	said := w.hops[1].Source
	said.Text += ": " + w.announcedSettings()
	return []facts.Source{said}
}

// judgeAnnouncedFrame reports whether the switch port is at fault. It counts no Ethernet header, as some makers do not.
func (w *way) judgeAnnouncedFrame(probesBlocked bool) bool {
	announced := w.announced()
	if announced == nil || announced.MaxFrame == 0 || announced.MaxFrame >= w.FullSize {
		return false
	}
	f := w.mtuSighting(condition.SwitchPortMTU, 0)
	f.Title = fmt.Sprintf("%s announces an MTU for frames of %s, and this host sends packets of %s",
		w.switchPort(), units.Bytes(announced.MaxFrame), units.Bytes(w.FullSize))
	f.Evidence, f.Names["switch_port"], f.Targets = w.quoteAnnouncement(), w.switchPort(), w.walk.Targets
	passedIt := func(h facts.Hop) bool { return h.Probes != nil && getsLarge(*h.Probes) }
	switch {
	case w.provenByNFS() || slices.ContainsFunc(w.hops, passedIt):
		f.Severity, f.Title = diagnosis.Info, f.Title+"; they pass all the same"
	case probesBlocked && w.walk.Fabric == topology.RoCE:
		f.Confidence = diagnosis.Certain
	}
	f.Locates = f.Severity == diagnosis.Fault
	w.drawing.Hops[0].Link.Blame(f.Severity, "too few for full packets")
	w.Report(f)
	return f.Locates
}

func (w *way) comparePFC(theirs uint8) {
	link := w.Host.Interface(w.hops[0].Out.Name)
	if link == nil || link.FlowControl == nil || link.FlowControl.PFC == nil || *link.FlowControl.PFC == theirs {
		return
	}
	ours := *link.FlowControl.PFC
	f := diagnosis.Sighting{
		Condition: condition.PFCMismatch, Severity: diagnosis.Warning, Targets: w.walk.Targets,
		Title: fmt.Sprintf("%s has PFC %s, but %s has it %s",
			link.Name, diagnosis.Priorities(ours), w.switchPort(), diagnosis.Priorities(theirs)),
		Evidence: w.quoteAnnouncement(),
		Names:    diagnosis.Names{"switch_port": w.switchPort(), "interface": link.Name},
	}
	switch priority, known := topology.PriorityOf(w.Host, w.Target); {
	case !known && ours&theirs != 0:
		f.Severity, f.Detail = diagnosis.Info, "They agree on a priority, which may be that of NFS."
	case !known:
		f.Confidence = diagnosis.Possible
	case (ours^theirs)&(1<<priority.Value) == 0:
		f.Severity, f.Detail = diagnosis.Info, fmt.Sprintf("They agree on priority %d, which NFS travels in.", priority.Value)
	default:
		f.Confidence, f.Detail = diagnosis.Certain, fmt.Sprintf("NFS travels in priority %d.", priority.Value)
	}
	w.drawing.Hops[0].Link.Blame(f.Severity, "this end has PFC "+diagnosis.Priorities(ours))
	w.Report(f)
}
