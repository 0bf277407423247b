package pyimpact

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// mendInput gives a renamed input its new name, and takes the one element out of a list that became a single value.
func (f *finder) mendInput(h *hit, target target, g *given, in input) {
	d := h.difference
	h.edits = nil
	f.warnOfReplacement(h, target.ofResource)
	if isRename(d) && isNameOf(d.OldMember, in.name) && !in.positional {
		newName := spellLike(in.name, d)
		if g.asKeywords && target.def.Kind == api.Resource && in.name == d.OldMember.Keyword() {
			newName = d.NewMember.Keyword()
		}
		h.rename(in.name, newName)
		h.warn(in.fixed, cautionFixed)
		h.warn(in.spread == nil && slices.ContainsFunc(g.inputs, func(other input) bool { return isNameOf(d.NewMember, other.name) }), cautionTwice)
	}
	h.warn(!g.certain, cautionAmbiguous)
	h.warn(in.doubtful, cautionFixed)
	if d.Rule == rules.InputRenamed || f.sdk.fit(in.values, d.NewMember.Type, false, 0) == yes {
		return
	}
	list, isList := in.node.(*pysyntax.List)
	if d.Rule != rules.ListBecameSingle || !isList || len(list.Elts) != 1 {
		h.warn(true, cautionShape)
		return
	}
	if _, isStar := list.Elts[0].(*pysyntax.Starred); isStar {
		h.warn(true, cautionShape)
		return
	}
	h.warn(in.fixed, cautionFixed)
	h.edits = append(h.edits, unwrap(in.site.File, list)...)
}

// warnOfReplacement holds back an edit that rests on a guess, or through which a resource could be replaced.
func (f *finder) warnOfReplacement(h *hit, ofResource bool) {
	d := h.difference
	h.warn(d.Guess, cautionGuess)
	h.warn(h.site.Guarded, cautionGuarded)
	if !ofResource || d.Old.Name == api.ProviderName {
		return
	}
	h.warn(d.MayReplace, cautionReplacement)
	sendsTheSame := d.Rule == rules.InputRenamed && d.OldMember.WireName != "" && d.OldMember.WireName == d.NewMember.WireName
	h.warn(!sendsTheSame && (d.OldMember.Replaces || d.NewMember.Replaces), cautionReplacement)
	h.warn(!sendsTheSame && !f.sdk.seesReplacements, cautionUnseen)
}

// spellLike returns a member's new name in the spelling that the program has for the old one.
func spellLike(written string, d *apidiff.Difference) string {
	if written != d.OldMember.Name && written == d.OldMember.WireName && d.NewMember.WireName != "" {
		return d.NewMember.WireName
	}
	return d.NewMember.Name
}

// rename adds the edit of the name at the hit's site, which is an identifier or a string literal.
func (h *hit) rename(oldName, newName string) {
	source := h.site.File.Tree.Text(h.site.Span)
	if strings.Trim(source, `"'`) == oldName {
		h.edits = append(h.edits, replacement(h.site, strings.Replace(source, oldName, newName, 1)))
		return
	}
	h.edits = append(h.edits, replacement(h.site, `"`+newName+`"`))
	h.warn(true, cautionFixed)
}

// unwrap returns the edits that turn [x] into x. Where the brackets hold more than x, such as a
// comment, or keep x on one logical line, they become parentheses.
func unwrap(file *pyflow.File, list *pysyntax.List) []edit {
	element := pysyntax.SpanOf(list.Elts[0])
	opening, closing := pysyntax.Span{Start: list.Span.Start, End: element.Start}, pysyntax.Span{Start: element.End, End: list.Span.End}
	before, after := file.Tree.Text(opening), file.Tree.Text(closing)
	standsAlone := false
	switch only := list.Elts[0].(type) {
	case *pysyntax.Dict, *pysyntax.Name:
		standsAlone = true
	case *pysyntax.Call:
		standsAlone = !strings.ContainsAny(file.Tree.Text(pysyntax.SpanOf(only.Func)), "\r\n")
	case *pysyntax.NamedExpr:
	default:
		standsAlone = !strings.ContainsAny(file.Tree.Text(element), "\r\n")
	}
	if standsAlone && strings.Trim(before+after, "[], \t\r\n") == "" {
		return []edit{{file, opening, ""}, {file, closing, ""}}
	}
	var rest strings.Builder
	for line := range strings.Lines(after[:len(after)-1]) {
		code, comment, hasComment := strings.Cut(line, "#")
		rest.WriteString(strings.Replace(code, ",", "", 1))
		if hasComment {
			rest.WriteString("#" + comment)
		}
	}
	return []edit{{file, opening, "(" + before[1:]}, {file, closing, rest.String() + ")"}}
}

// mendRead gives a renamed output or enum value its new name, and drops the [0] after a list that became a single value.
func (f *finder) mendRead(h *hit, read pyflow.Read, steps []pyflow.Step) {
	d := h.difference
	h.edits = nil
	f.warnOfReplacement(h, false)
	h.warn(read.FromOther || read.FromUnknown, cautionAmbiguous)
	h.warn(read.Fixed, cautionFixed)
	if isRename(d) {
		h.rename(read.Name, spellLike(read.Name, d))
	}
	if rules.Get(d.Rule).Aspect != rules.Shape {
		return
	}
	first := slices.IndexFunc(steps, func(step pyflow.Step) bool { return step.FirstElement != pysyntax.Span{} })
	if d.Rule != rules.ListBecameSingle || first < 0 {
		h.warn(true, cautionShape)
		return
	}
	h.edits = append(h.edits, edit{read.Site.File, steps[first].FirstElement, ""})
}

// mendPath mends a name in the path of a resource option. next is the step after it.
func (f *finder) mendPath(h *hit, name, next string) {
	d := h.difference
	h.edits = nil
	f.warnOfReplacement(h, d.Part == apidiff.Input)
	newName := spellLike(name, d)
	if name == d.OldMember.WireName && d.NewMember.WireName != "" {
		newName = d.NewMember.WireName // Pulumi translates only the first name of a path.
	}
	if h.site.File.Tree.Text(h.site.Span) != name {
		return
	}
	renamed := replacement(h.site, newName)
	switch {
	case d.Rule == rules.ListBecameSingle && (next == "[0]" || next == "[*]"):
		renamed.span.End += len(next)
	case d.Rule != rules.InputRenamed && d.Rule != rules.OutputRenamed && next != "":
		h.warn(true, cautionShape)
	}
	h.edits = []edit{renamed}
}
