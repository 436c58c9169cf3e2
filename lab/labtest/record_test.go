//go:build lab && (addons || catalogue)

package labtest

import "flag"

var record = flag.Bool("record", false, "keep what each run saw, for the tests of package doctor to replay")
