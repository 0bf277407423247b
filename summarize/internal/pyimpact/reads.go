package pyimpact

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// matchReads finds the outputs, enum values and config values that are read and have changed.
func (f *finder) matchReads() {
	steps := map[pyflow.Origin][]pyflow.Step{}
	for _, step := range f.trace.Steps {
		steps[step.Origin] = append(steps[step.Origin], step)
	}
	for _, read := range f.trace.Reads {
		// A read is certain to meet a change only if it does so whichever object it is from.
		allBreak, allChange := !read.FromOther, !read.FromOther
		for _, owner := range read.Owners {
			found := f.differencesRead(owner, read.Name)
			allChange = allChange && len(found) > 0
			allBreak = allBreak && slices.ContainsFunc(found, (*apidiff.Difference).IsBreaking)
		}
		for _, owner := range read.Owners {
			if member, _ := f.sdk.member(owner.Def, partRead(owner), read.Name); member == nil {
				f.meetUnknownMember(read.Site, owner.Def, partRead(owner), read.Name, len(read.Owners) == 1 && !read.FromOther && !read.FromUnknown)
			}
			var rename *apidiff.Difference
			for _, d := range f.differencesRead(owner, read.Name) {
				certain := allBreak || allChange && !d.IsBreaking()
				if f.matchRead(read, d, steps[pyflow.Origin{Site: read.Site, Def: owner.Def, Name: read.Name}], certain) {
					rename = d
				}
			}
			f.noteReader(read.Site, read.Name, rename)
		}
	}
}

// differencesRead returns the differences that reading a name from an object can meet.
func (f *finder) differencesRead(owner pyflow.Object, name string) []*apidiff.Difference {
	part := partRead(owner)
	member, isOld := f.sdk.member(owner.Def, part, name)
	if !isOld {
		return nil
	}
	found := f.sdk.differencesOf(owner.Def, part, member.Name)
	if part == apidiff.Output || len(found) == 0 {
		return found
	}
	// Reading an input back from an XArgs object meets only a change of its name.
	return slices.DeleteFunc(slices.Clone(found), func(d *apidiff.Difference) bool { return d.NewMember != nil && !isRename(d) })
}

// matchRead matches one read with one difference, and reports whether it has edits.
func (f *finder) matchRead(read pyflow.Read, d *apidiff.Difference, steps []pyflow.Step, certain bool) bool {
	changesShape := rules.Get(d.Rule).Aspect == rules.Shape
	failing := slices.DeleteFunc(slices.Clone(steps), func(step pyflow.Step) bool { return !changesShape || suits(step, d.NewMember.Type) })
	if changesShape && !isRename(d) {
		isMigrated := len(steps) > 0 && !slices.ContainsFunc(steps, func(step pyflow.Step) bool { return suits(step, d.OldMember.Type) })
		if isMigrated && len(failing) == 0 {
			return false
		}
		// What the value is then used for may suit its new type as well.
		certain = certain && len(failing) > 0
	}
	h := f.meet(read.Site, d, certain)
	for _, step := range failing {
		if a, b := placeOf(step.Site), placeOf(read.Site); a.File != b.File || a.Line != b.Line {
			f.meet(step.Site, d, certain)
		}
	}
	if !isRename(d) && d.Rule != rules.ListBecameSingle {
		return false
	}
	f.mendRead(h, read, steps)
	return true
}

// suits reports whether a value of a type can be taken for what a step takes it.
func suits(step pyflow.Step, t *api.Type) bool {
	return t == nil || slices.ContainsFunc(t.Choices(), func(choice *api.Type) bool {
		if step.Kind == pyflow.AsSequence {
			return choice.IsCollection() || choice.Name == api.Any
		}
		return choice.Name != api.Sequence
	})
}
