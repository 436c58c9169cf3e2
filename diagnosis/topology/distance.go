package topology

import "time"

// FarthestRoundTrip is that across an ocean. Up to it a routed path may be honestly long.
const FarthestRoundTrip = 80 * time.Millisecond
