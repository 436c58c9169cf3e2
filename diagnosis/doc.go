// Package diagnosis turns facts into findings and one verdict.
//
// A [Condition] is something that can be wrong; package condition declares them all. A [Check] is a pure
// function of facts that reports what it sees of a condition. [Judge] runs checks over hosts, folds each
// finding under the one that explains it, and names the root cause.
// The package does no I/O and knows no particular fault.
package diagnosis
