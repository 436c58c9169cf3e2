package main

import (
	"errors"
	"strconv"
	"time"
)

// seconds is a duration flag that also takes a bare number, as timeout(1) does.
type seconds time.Duration

func (s *seconds) String() string {
	if *s == 0 {
		return "0" // which the help does not show as a default
	}
	return time.Duration(*s).String()
}

func (*seconds) Type() string { return "duration" }

func (s *seconds) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil {
		return errors.New("want a time such as 30, 45s or 2m")
	}
	*s = seconds(d)
	return nil
}
