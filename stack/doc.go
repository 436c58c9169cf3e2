// Package stack holds the layers under NFS: adapter, modules, verbs, port and this host's side of the network.
// Its tests run the observers and the checks together.
package stack
