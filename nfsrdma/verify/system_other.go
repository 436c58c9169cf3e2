//go:build !linux

package verify

import "errors"

func statfs(string) (space, error)      { return space{}, errors.ErrUnsupported }
func statPath(string) (status, error)   { return status{}, errors.ErrUnsupported }
func statEntry(string) (status, error)  { return status{}, errors.ErrUnsupported }
func walkTo(string) error               { return errors.ErrUnsupported }
func setDirect(int, bool) error         { return errors.ErrUnsupported }
func (*file) stat() (status, error)     { return status{}, errors.ErrUnsupported }
func (*file) realPath() (string, error) { return "", errors.ErrUnsupported }
func (*file) forget(_, _ int64) error   { return errors.ErrUnsupported }
func (*file) readAhead() error          { return errors.ErrUnsupported }
func statFresh(string) (status, error)  { return status{}, errors.ErrUnsupported }
