package render

func (t *textReport) story(s *story) {
	if s == nil {
		return
	}
	if s.Summary != "" {
		t.line(t.paint(bold, storyHeading))
		t.indented(0, plain, s.Summary)
		column := widestTime(s.Timeline) + 2
		for _, line := range s.Timeline {
			t.hang("  "+t.paint(faint, pad(line.When, column)), 2+column, plain, line.Text)
		}
		t.gap()
	}
	if len(s.Others) > 0 {
		t.line(t.paint(bold, s.OthersHeading))
		column := widestTime(s.Others) + 2
		for _, line := range s.Others {
			mark, indent := t.mark(line.Status)
			t.hang(mark+t.paint(faint, pad(line.When, column)), indent+column, plain, line.Text+" ["+line.Code+"]")
		}
		t.more(0, s.HiddenOthers, "before these")
		t.gap()
	}
}

func widestTime(lines []storyLine) (widest int) {
	for _, line := range lines {
		widest = max(widest, width(line.When))
	}
	return widest
}
