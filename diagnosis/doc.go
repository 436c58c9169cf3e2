// Package diagnosis turns facts into findings and one verdict.
//
// A [Check] is a value: a stable code, its documentation, and a pure function of facts. [Judge] runs
// checks over hosts, folds each finding under the one that explains it, and names the root cause.
// The package does no I/O and knows no particular fault.
package diagnosis
