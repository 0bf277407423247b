package analysis

import (
	"cmp"
	"path"

	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// Finding is one change, as summarize.Change describes it.
type Finding struct {
	Rule                     rules.ID
	File, Module, Owner      string
	Member, NewMember, Token string
	Before, After, Detail    string
	// Differences are those that were folded into it. A finding about a file or the package has none.
	Differences []*apidiff.Difference
}

func compareFindings(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Member, b.Member),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Before, b.Before), cmp.Compare(a.After, b.After), cmp.Compare(a.File, b.File))
}

func (c *comparison) describe(folded apidiff.Finding) Finding {
	d := folded.Lead
	finding := Finding{
		Rule: d.Rule, Module: d.Def().Module, Token: d.Def().Token,
		Before: d.Before, After: d.After, Detail: d.Detail, Differences: folded.Differences,
	}
	finding.Owner, finding.Member, finding.NewMember = d.Names()
	// A successor that both sides have is no part of the change, so its file is not the one to name.
	if d.New == nil || d.New == d.Successor && c.old.Lookup(d.New.Path()) != nil {
		finding.File = path.Join(c.old.root, d.Old.File)
	} else {
		finding.File = path.Join(c.new.root, d.New.File)
	}
	return finding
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
		findings = append(findings, Finding{Rule: rules.PackageRenamed, File: path.Join(c.new.root, "__init__.py"), Owner: before, Before: before, After: after})
	}
	return findings
}

func (c *comparison) isRenamed() bool {
	before, after := c.old.importName(), c.new.importName()
	return before != after && before != "" && after != ""
}
