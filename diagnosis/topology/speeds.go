package topology

// laneRates has the InfiniBand speeds from slow to fast, with a lane's rate in Gb/s as the tools print it.
var laneRates = []struct {
	name string
	rate float64
}{
	{"SDR", 2.5}, {"DDR", 5}, {"QDR", 10}, {"FDR", 14.0625}, {"EDR", 25.78125}, {"HDR", 53.125}, {"NDR", 106.25},
	{"XDR", 212.5},
}

// LaneRate returns the Gb/s of one lane at a speed such as "EDR", and 0 for an unknown one.
func LaneRate(speed string) float64 {
	for _, lane := range laneRates {
		if lane.name == speed {
			return lane.rate
		}
	}
	return 0
}

// SpeedName is the reverse of [LaneRate]. It also takes the rounded rates, such as 25 and 100.
func SpeedName(rate float64) string {
	for _, lane := range laneRates {
		if 0.75*lane.rate < rate && rate < 1.1*lane.rate {
			return lane.name
		}
	}
	return ""
}
