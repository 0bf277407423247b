package bot

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/detect"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// cutPin splits a name for --package, [PATH:]NAME[@PIN]. A PATH may hold an @ too.
func cutPin(id string) (packageID, pin string) {
	at := strings.LastIndex(id, "@")
	if at <= strings.LastIndex(id, ":")+1 {
		return id, ""
	}
	return id[:at], strings.ToLower(id[at+1:])
}

// pinID returns the name for --package of one pin.
func pinID(pkg project.Package, pin project.Pin) string {
	return pullreq.Subject{Package: pkg.Name, Dir: pkg.Dir, Pin: pin.Name}.ID()
}

// PackageIDs returns the names of the scope's packages, without their pins.
func (s Scope) PackageIDs() []string {
	var ids []string
	for _, id := range s.Packages {
		packageID, _ := cutPin(id)
		ids = append(ids, packageID)
	}
	return ids
}

// Pins returns those of pkg, one of the packages in scope, to work on. NAME stands for all of them, but
// a version in To is the provider's unless the name says otherwise.
func (s Scope) Pins(inScope []project.Package, pkg project.Package) ([]project.Pin, error) {
	var named []string
	for _, id := range s.Packages {
		packageID, pin := cutPin(id)
		if chosen, err := detect.Select(inScope, packageID); err != nil || chosen[0].ID() != pkg.ID() {
			continue
		}
		if _, found := pkg.PinNamed(pin); !found {
			return nil, fault.Input("it has no pin called %q", pin).
				Hint("only a bridged provider has a second pin, %s@%s, once its entry in %s has `bridge: true`", pkg.Name, project.BridgePin, config.FileName)
		}
		named = append(named, pin)
	}
	if len(named) == 0 {
		named = []string{""}
	}
	if s.To == "" && slices.Contains(named, "") {
		return pkg.Pins(), nil
	}
	pins := slices.DeleteFunc(pkg.Pins(), func(pin project.Pin) bool { return !slices.Contains(named, pin.Name) })
	if s.To != "" && len(pins) > 1 {
		return nil, fault.Input("a version was given, but %d pins are named", len(pins)).Hint("name one, such as %s", pinID(pkg, pins[1]))
	}
	return pins, nil
}
