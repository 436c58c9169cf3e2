package analysis

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

const (
	harmlessLog = "[ 5.000000] RPC: Registered rdma transport module.\n"
	faultyLog   = "Jan  1 00:00:00 n1 kernel: mlx5_core 0000:3b:00.0: poll_health:971:(pid 0): " +
		"device's health compromised - reached miss count\n"
	sosTop = "sosreport-n1-2026-01-01-abcdefg/"
)

func folderOf(t *testing.T, files fstest.MapFS) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	return folder
}

func mustPack(t *testing.T, report *diagnosis.Report) []byte {
	t.Helper()
	archive, err := bundle.Bundle{Hosts: report.Facts}.Pack()
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// wantUnseen also holds a saved bundle to the same verdict.
func wantUnseen(t *testing.T, report *diagnosis.Report, mention string) {
	t.Helper()
	if report.Verdict.Status != diagnosis.StatusUnknown || !strings.Contains(fmt.Sprint(report.Unseen), mention) {
		t.Fatalf("got %+v with %+v, want unknown and %q", report.Verdict, report.Unseen, mention)
	}
	saved := mustAnalyze(t, mustPack(t, report), input.Stdin)
	if diff := cmp.Diff(report.Verdict, saved.Verdict); diff != "" {
		t.Error("saved:", diff)
	}
}

func TestAnUnreadFileIsNeverOK(t *testing.T) {
	faulty := mustAnalyze(t, []byte(faultyLog), input.Stdin)
	var ownReport bytes.Buffer
	if err := render.JSON(&ownReport, faulty, render.Options{}); err != nil {
		t.Fatal(err)
	}
	archive := mustPack(t, faulty)
	for name, file := range map[string]*fstest.MapFile{
		"cut.tar.gz":     {Data: archive[:len(archive)-20]},
		"logs.zip":       {Data: []byte("PK\x03\x04")},
		"system.journal": {Data: []byte("LPKSHHRH\x01\x02\x03\x04\x05")},
		"wide.txt":       {Data: []byte("d\x00m\x00e\x00s\x00g\x00")},
		"report.json":    {Data: ownReport.Bytes()},
		"link.log":       {Data: []byte("../elsewhere"), Mode: os.ModeSymlink},
	} {
		t.Run(name, func(t *testing.T) {
			folder := folderOf(t, fstest.MapFS{name: file, "dmesg.txt": {Data: []byte(harmlessLog)}})
			wantUnseen(t, mustAnalyze(t, nil, folder), name)
		})
	}
}

func TestAPictureInAFolderIsOnlyNamed(t *testing.T) {
	files := fstest.MapFS{"screen.png": {Data: []byte("\x89PNG\x01\x02\x03")}, "dmesg.txt": {Data: []byte(harmlessLog)}}
	report := mustAnalyze(t, nil, folderOf(t, files))
	if report.Verdict.Status != diagnosis.StatusOK || !strings.Contains(report.Notice, "screen.png") {
		t.Errorf("got %+v and %q", report.Verdict, report.Notice)
	}
}

func TestACutTarGivesWhatItHolds(t *testing.T) {
	// Before the second header, within it, within the second file, and before the closing blocks.
	for _, length := range []int{1024, 1200, 1540, 2048} {
		wantUnseen(t, mustAnalyze(t, tarOf("a="+harmlessLog, "b="+harmlessLog)[:length], input.Stdin), "cut short")
		report := mustAnalyze(t, tarOf("a="+faultyLog, "b="+harmlessLog)[:length], input.Stdin)
		if report.Verdict.Layer != diagnosis.Adapter || len(report.Unseen) == 0 {
			t.Errorf("cut at %d: got %+v with %+v", length, report.Verdict, report.Unseen)
		}
	}
}

func TestAnInterruptedRunIsNeverOK(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	a := New(doctor.Site{}, strings.NewReader(harmlessLog))
	hosts, err := a.Read(ctx, []string{input.Stdin})
	if err != nil {
		t.Fatal(err)
	}
	wantUnseen(t, a.Judge(hosts...), "interrupted")
}

func TestWhatCannotBeJudgedIsNeverOK(t *testing.T) {
	const event = `{"nfsrdma_doctor_bundle": 1, "hosts": [{"log": {"events": [
		{"signature": "modules.routine/transport", "count": 1}, {"signature": "port.later/message", "count": 1}]}}]}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(event)
	const hung = "[ 9.0] INFO: task job:7 blocked for more than 120 seconds.\n[ 9.0] Call Trace:\n" +
		"[ 9.0]  io_schedule+0x12/0x40\n[ 9.0]  folio_wait_bit_common+0x13d/0x350\n"
	for text, mention := range map[string]string{
		event: "port.later/message", wide: "port.later/message", harmlessLog + hung: "stdin:2",
	} {
		wantUnseen(t, mustAnalyze(t, []byte(text), input.Stdin), mention)
	}
}

func TestSosArchivesThatMovedOrLackAFile(t *testing.T) {
	const (
		journal = "logs/journalctl_--no-pager_--boot"
		dmesg   = sosTop + "sos_commands/kernel/dmesg=" + harmlessLog
		modules = sosTop + "proc/modules=rpcrdma 401408 2 - Live 0x0\n"
		link    = sosTop + "sos_commands/" + journal + "->../../sos_strings/" + journal + ".tailed"
	)
	moved := tarOf(dmesg, modules, link, sosTop+"sos_strings/"+journal+".tailed="+faultyLog)
	report := mustAnalyze(t, moved, input.Stdin)
	if report.Verdict.Layer != diagnosis.Adapter || len(report.Unseen) > 0 || !strings.Contains(report.Notice, journal) {
		t.Errorf("got %+v with %+v and %q", report.Verdict, report.Unseen, report.Notice)
	}
	wantUnseen(t, mustAnalyze(t, tarOf(dmesg, modules, link), input.Stdin), journal)
	server := tarOf(dmesg, modules, sosTop+"proc/net/rpc/nfsd=th 16 0 0.000\n")
	wantUnseen(t, mustAnalyze(t, server, input.Stdin), "sos report -e nfs")
}

func TestAMissingTemporaryFolderIsNamed(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	_, err := analyzeInputs(t, tarOf("h/proc/modules=rpcrdma 401408 2 - Live 0x0\n"), input.Stdin)
	if err == nil || !strings.Contains(err.Error(), missing) || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got %v", err)
	}
}

func TestRefusalsLeaveNothingBehind(t *testing.T) {
	var copies []string
	for i := range 513 {
		copies = append(copies, fmt.Sprintf("h%d/proc/modules=", i))
	}
	document := func(hosts string) []byte { return []byte(`{"nfsrdma_doctor_bundle": 1, "hosts": [` + hosts + `]}`) }
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"copies":  {tarOf(copies...), input.ErrOverBudget},
		"hosts":   {document(strings.Repeat("{},", bundle.MaxHosts) + "{}"), bundle.ErrTooLarge},
		"entries": {document(`{"mounts": [` + strings.Repeat("{},", 500_000) + "{}]}"), bundle.ErrTooLarge},
	} {
		temporary := t.TempDir()
		t.Setenv("TMPDIR", temporary)
		_, err := analyzeInputs(t, c.data, input.Stdin)
		if left, _ := os.ReadDir(temporary); !errors.Is(err, c.want) || len(left) > 0 {
			t.Errorf("%s: got %v, and %v is left", name, err, left)
		}
	}
}
