package bot

import (
	"context"
	"slices"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// Status says how far a package is behind. Its JSON form is what `check --format json` prints.
type Status struct {
	// Package is a name for --package, so it ends in @PIN where Pin is set.
	Package  string       `json:"package"`
	Pin      string       `json:"pin,omitempty"`
	Kind     project.Kind `json:"kind"`
	Upstream string       `json:"upstream"`
	SDK      string       `json:"sdk"`
	// Current is "" for a package with no pin yet.
	Current string `json:"current"`
	// Latest is the highest version that the config accepts, which may be Current.
	Latest string `json:"latest"`
	Behind bool   `json:"behind"`
	// NewMajor is a major version that the package does not allow.
	NewMajor string `json:"new_major,omitempty"`
	// Newer are the releases that the config accepts, highest first, with the majors that it does not allow.
	Newer []upstream.Release `json:"-"`
}

// Status says how far one pin of a package is behind. It runs nothing and writes nothing.
func (b *Bot) Status(ctx context.Context, pkg project.Package, pin project.Pin) (Status, error) {
	found, err := b.candidates(ctx, pkg, pin)
	if err != nil {
		return Status{}, err
	}
	current := project.VersionText(found.pinned)
	status := Status{
		Package: pinID(pkg, pin), Pin: pin.Name, Kind: pkg.Kind, Upstream: upstreamName(pin), SDK: pkg.SDK, Current: current, Latest: current,
		Newer: slices.Concat(found.heldBack, found.eligible),
	}
	if len(found.eligible) > 0 {
		status.Latest, status.Behind = found.eligible[0].Version.String(), true
	}
	if len(found.heldBack) > 0 {
		status.NewMajor = found.heldBack[0].Version.String()
	}
	return status, nil
}
