package main

import (
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
)

func TestMetricsAreServedFromTheLastSample(t *testing.T) {
	var metrics presentMetrics
	server, err := serveMetrics("127.0.0.1:0", &metrics, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	if _, err := serveMetrics(server.Addr, &metrics, io.Discard); err == nil {
		t.Error("a port that is in use was not refused")
	}
	mute, err := net.Dial("tcp", server.Addr) // It holds up nobody.
	if err != nil {
		t.Fatal(err)
	}
	defer mute.Close()

	want := func(method, path string, status int, text string) {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), method, "http://"+server.Addr+path, nil)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if body, _ := io.ReadAll(response.Body); response.StatusCode != status || !strings.Contains(string(body), text) {
			t.Errorf("%s %s: got %s: %s", method, path, response.Status, body)
		}
	}
	want("GET", "/metrics", http.StatusServiceUnavailable, "")
	want("GET", "/healthz", http.StatusOK, "")
	metrics.set(doctor.Judge(secondOfANight(t, 10)))
	want("GET", "/metrics", http.StatusOK, `code="port.down"`)
	metrics.set(doctor.Judge(secondOfANight(t, 40)))
	want("GET", "/metrics", http.StatusOK, `code="network.path-mtu"`)
	want("POST", "/metrics", http.StatusMethodNotAllowed, "")
	want("GET", "/debug/pprof/", http.StatusNotFound, "")
}
