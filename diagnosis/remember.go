package diagnosis

// Remember computes a value once for a whole report, however many checks and hosts ask for it. As with a
// context's values, the key should be of a type of the caller's own.
func Remember[T any](p *Pass, key any, compute func() T) T {
	if value, known := p.tally.remembered[key].(T); known {
		return value
	}
	value := compute()
	if p.tally.remembered == nil {
		p.tally.remembered = map[any]any{}
	}
	p.tally.remembered[key] = value
	return value
}
