package analysis

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// maxRoutes bounds Finding.Routes: some providers have a type that all their resources use.
const maxRoutes = 100

// Finding is one change, as summarize.Change describes it.
type Finding struct {
	Rule                     rules.ID
	File, Module, Owner      string
	Member, NewMember, Token string
	Before, After, Detail    string
	Successor                string
	Evidence                 apidiff.Evidence
	Guess, MayReplace        bool
	// Routes has the shortest way from each resource or function that leads to a nested type.
	Routes                   []apidiff.Route
	OldLocation, NewLocation Location
	// Differences are those that were folded into it. A finding about a file or the package has none.
	Differences []*apidiff.Difference
}

// Location is some lines of a file, whose path is from the top of its tree.
type Location struct {
	File  string
	Lines api.Lines
}

func compareFindings(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Member, b.Member),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Before, b.Before), cmp.Compare(a.After, b.After), cmp.Compare(a.File, b.File))
}

// newFinding fills in what the difference alone says.
func newFinding(d *apidiff.Difference) Finding {
	finding := Finding{
		Rule: d.Rule, Module: d.Def().Module, Token: d.Def().Token, Before: d.Before, After: d.After, Detail: d.Detail,
		Evidence: d.Evidence, Guess: d.Guess, MayReplace: d.MayReplace,
	}
	finding.Owner, finding.Member, finding.NewMember = d.Names()
	if d.Successor != nil {
		finding.Successor = d.Successor.Path()
	}
	return finding
}

func (c *comparison) describe(folded apidiff.Finding) Finding {
	d := folded.Lead
	finding := newFinding(d)
	finding.Differences, finding.Routes = folded.Differences, c.routesTo(d)
	if d.OldMember != nil || d.NewMember == nil {
		finding.OldLocation = c.old.locate(d.Old, d.OldMember)
	}
	if d.NewMember != nil || d.OldMember == nil {
		finding.NewLocation = c.new.locate(d.New, d.NewMember)
	}
	// A successor that both sides have is no part of the change, so its file is not the one to name.
	if d.New == nil || d.New == d.Successor && c.old.Lookup(d.New.Path()) != nil {
		finding.File = path.Join(c.old.root, d.Old.File)
	} else {
		finding.File = path.Join(c.new.root, d.New.File)
	}
	return finding
}

// locate returns where a member is defined, or the definition if member is nil.
func (s *side) locate(def *api.Def, member *api.Member) Location {
	if def == nil {
		return Location{}
	}
	location := Location{path.Join(s.root, def.File), def.Lines}
	if member != nil {
		location.Lines = cmp.Or(member.Lines, def.Lines)
	}
	return location
}

func (c *comparison) routesTo(d *apidiff.Difference) []apidiff.Route {
	def, index := d.Def(), c.new
	if routes, known := c.routes[def]; known || !def.IsType() {
		return routes
	}
	if def != d.New {
		index = c.old
	}
	var routes []apidiff.Route
	seen := map[*api.Def]bool{}
	for route := range apidiff.Routes(index, def) {
		if len(routes) == maxRoutes {
			break
		}
		if !seen[route.From] {
			seen[route.From], routes = true, append(routes, route)
		}
	}
	slices.SortStableFunc(routes, func(a, b apidiff.Route) int { return strings.Compare(a.From.Path(), b.From.Path()) })
	c.routes[def] = routes
	return routes
}

// packageFindings reports the unreadable files and a new name of the package.
func (c *comparison) packageFindings() []Finding {
	var findings []Finding
	reportUnreadable := func(which string, file *source) {
		detail := "In the " + which + " version, " + file.unreadable.Error() + "."
		findings = append(findings, Finding{Rule: rules.FileUnreadable, File: file.path, Owner: file.path, Detail: detail})
	}
	for _, file := range c.old.changed {
		if file.unreadable != nil && (file.counterpart == nil || file.counterpart.unreadable == nil) {
			reportUnreadable("old", file)
		}
	}
	for _, file := range c.new.changed {
		if file.unreadable != nil {
			reportUnreadable("new", file)
		}
	}
	if c.isRenamed() {
		before, after := c.old.importName(), c.new.importName()
		finding := Finding{Rule: rules.PackageRenamed, File: path.Join(c.new.root, "__init__.py"), Owner: before, Before: before, After: after}
		if !pysyntax.IsIdentifier(after) {
			finding.Detail = "No program can import the new name, so it must be corrected first."
		}
		findings = append(findings, finding)
	}
	return findings
}

func (c *comparison) isRenamed() bool {
	before, after := c.old.importName(), c.new.importName()
	return before != after && before != "" && after != ""
}
