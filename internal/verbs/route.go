//go:build linux && cgo

package verbs

import (
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Route returns what the connection manager would select for a connection, and asks for none.
func Route(ctx context.Context, config DialConfig) (facts.Endpoint, error) {
	c, err := build(func(c *Conn) error {
		if err := c.resolve(ctx, config); err != nil {
			return err
		}
		return c.describe()
	})
	if err != nil {
		return facts.Endpoint{}, err
	}
	endpoint := c.Endpoint()
	return endpoint, c.Close()
}
