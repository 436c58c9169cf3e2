package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// presentMetrics holds a watch's latest report. A scrape reads only that, so no mount can hold it up.
type presentMetrics struct {
	mutex    sync.Mutex
	report   *diagnosis.Report
	exporter render.Exporter
	// text is nil until somebody asks for the report's metrics.
	text []byte
}

func (m *presentMetrics) set(report *diagnosis.Report) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.report, m.text = report, nil
}

// get returns nil before the first sample.
func (m *presentMetrics) get() []byte {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.text == nil && m.report != nil {
		var text bytes.Buffer
		_ = m.exporter.Write(&text, m.report) // Writing to memory cannot fail.
		m.text = text.Bytes()
	}
	return m.text
}

func (m *presentMetrics) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	text := m.get()
	if text == nil {
		http.Error(w, "no sample has been taken yet", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = w.Write(text) // A scraper that has gone will come again.
}

// serveMetrics answers on address until the server is closed. No client can hold more than a few seconds of it.
func serveMetrics(address string, metrics *presentMetrics, messages io.Writer) (*http.Server, error) {
	const mostConnections = 64
	if _, port, err := net.SplitHostPort(address); err != nil || port == "" {
		return nil, fmt.Errorf("--listen needs ADDRESS:PORT, such as 127.0.0.1:9743, or :9743 for all addresses; got %q", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", metrics)
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	server := &http.Server{
		Addr: listener.Addr().String(), Handler: routes, MaxHeaderBytes: 16 << 10,
		ReadTimeout: 5 * time.Second, WriteTimeout: 10 * time.Second,
		ErrorLog: log.New(messages, "nfsrdma-doctor: ", 0),
	}
	go func() {
		defer crash.Guard()
		if err := server.Serve(netutil.LimitListener(listener, mostConnections)); !errors.Is(err, http.ErrServerClosed) {
			printError(messages, err)
		}
	}()
	return server, nil
}
