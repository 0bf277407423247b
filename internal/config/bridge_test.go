package config

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestBridgeIsOffUnlessAskedFor(t *testing.T) {
	for text, want := range map[string]*Upstream{
		"sdk: python":   nil,
		"bridge:":       nil,
		"bridge: false": nil,
		"bridge: true":  {},
		"bridge: {}":    {},
		"bridge: {constraint: <3.120, ignore: 3.111.0, minimum-age: 1d, prerelease: true}": {
			Constraint: "<3.120", Ignore: []string{"3.111.0"}, MinimumAge: 24 * time.Hour, Prerelease: true,
		},
	} {
		if diff := cmp.Diff(want, mustLoad(t, entry(text)).Packages[0].Bridge); diff != "" {
			t.Errorf("%s: (-want +got)\n%s", text, diff)
		}
	}
	for _, text := range []string{"bridge: latest", "bridge: [true]", "bridge: {github: a/b}", "bridge: true\n    upstream: {registry: a/b}"} {
		if _, err := loadText(entry(text)); err == nil {
			t.Errorf("accepted %s", text)
		}
	}
}

func TestSettingSwitchesTheBridgeOff(t *testing.T) {
	got, err := mustLoad(t, entry("bridge: {minimum-age: 1d}")).With(".", map[string]string{"bridge": "false"})
	if err != nil || got.Packages[0].Bridge != nil {
		t.Errorf("got %+v, %v", got.Packages, err)
	}
}
