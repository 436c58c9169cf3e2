// Package labtest holds the tests that need the lab, and their harness. They carry the build tag "lab":
//
//	go test -tags lab -run TestName ./lab/labtest
//
// A test gets a lab of its own from New, and the product's verdict from Diagnose or Doctor:
//
//	l := New(t, "no-listener")
//	l.Client.Diagnose(t, lab.Export).Want(t, diagnosis.StatusFault, diagnosis.RPC)
package labtest
