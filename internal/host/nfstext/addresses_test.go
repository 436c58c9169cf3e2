package nfstext

import (
	"fmt"
	"testing"
)

func TestAddressList(t *testing.T) {
	for value, want := range map[string]string{
		"192.0.2.1": "[192.0.2.1]",
		"10.0.0.255-10.0.1.1~10.0.0.255~10.0.9.9": "[10.0.0.255 10.0.1.0 10.0.1.1 10.0.9.9]",
		"2001:db8::f-2001:db8::10":                "[2001:db8::f 2001:db8::10]",
		"255.255.255.255":                         "[255.255.255.255]",
		"":                                        "[]",
		"dns":                                     "[]",
		"192.0.2.9-192.0.2.1":                     "[]",
		"192.0.2.1-2001:db8::1":                   "[]",
		"10.0.0.0-10.255.255.255":                 "[]",
	} {
		if got := fmt.Sprint(AddressList(value)); got != want {
			t.Errorf("%q: got %s, want %s", value, got, want)
		}
	}
}
