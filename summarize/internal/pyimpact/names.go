package pyimpact

import (
	"cmp"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// matchNames finds the mentions of classes, functions and modules that went, moved or are deprecated.
func (f *finder) matchNames() {
	type sides struct{ old, current api.Form }
	forms := map[string]sides{}
	var goneModules []pyflow.NameUse
	for _, use := range f.trace.Names {
		form, known := forms[use.Name]
		if !known {
			_, form.old = f.sdk.before.Resolve(use.Name)
			_, form.current = f.sdk.after.Resolve(use.Name)
			forms[use.Name] = form
		}
		switch {
		case use.Form == api.NotFound:
			f.meetUnknownName(use)
		case form.old == api.NotFound: // The program has the new name already.
		case use.Form != api.Module:
			f.matchName(use, form.current == api.NotFound)
		case form.current == api.NotFound:
			goneModules = append(goneModules, use)
		}
	}
	for _, use := range goneModules {
		f.matchGoneModule(use)
	}
}

func (f *finder) matchName(use pyflow.NameUse, isGone bool) {
	explained := false
	for _, d := range f.sdk.differencesOf(use.Def, apidiff.Whole, "") {
		onlyArgsClass := d.Rule == rules.TypeRemoved && d.Old.Kind == api.Resource
		switch {
		case onlyArgsClass && use.Form != api.ArgsClass:
		case d.Rule == rules.EnumTypeChanged:
			f.meet(use.Site, d, false)
		case d.Rule == rules.NowDeprecated:
			f.meet(use.Site, d, !use.Ambiguous)
		case d.IsBreaking():
			explained = true
			f.meetGoneName(use, d, isGone)
		}
	}
	if isGone && !explained && !f.sdk.silenced[use.Def] {
		f.addGap(use.Site, "The new SDK lacks "+use.Name+", and no finding says why.")
	}
}

func (f *finder) meetGoneName(use pyflow.NameUse, d *apidiff.Difference, isGone bool) {
	newName := f.sdk.newName(use, d)
	variable, isVariable := use.Node.(*pysyntax.Name)
	if newName != "" && isVariable && variable.ID != lastPart(use.Name) {
		return // With "import X as Y", a move concerns the import alone.
	}
	h := f.meet(use.Site, d, !use.Ambiguous && (isGone || d.Rule != rules.TypeRemoved || d.Old.Kind == api.Resource))
	f.namedIn[fileDifference{use.Site.File, d}] = true
	if newName == "" || newName == use.Name {
		return
	}
	h.name = &movedName{use: use, newName: newName}
	h.warn(d.Guess, cautionGuess)
	h.warn(d.MayReplace, cautionReplacement)
	h.warn(use.Site.Guarded, cautionGuarded)
	h.warn(use.Ambiguous, cautionAmbiguous)
}

// newName returns what a name is called on the new side, or "".
func (s *sdk) newName(use pyflow.NameUse, d *apidiff.Difference) string {
	successor := cmp.Or(d.Successor, d.New)
	if successor == nil {
		return ""
	}
	name := successor.Path()
	switch use.Form {
	case api.ArgsClass:
		name = api.Join(successor.Module, successor.ArgsClass)
	case api.DictVariant:
		name += "Dict"
	case api.OutputVariant:
		name += "_output"
	case api.ResultClass:
		prefix := strings.TrimSuffix(lastPart(use.Name), use.Def.ResultClass)
		name = api.Join(successor.Module, prefix+successor.ResultClass)
	}
	if _, form := s.after.Resolve(name); form != use.Form {
		return ""
	}
	return name
}

// matchGoneModule counts the import of a module that is gone as a use of something that it held.
// It prefers something that the file names.
func (f *finder) matchGoneModule(use pyflow.NameUse) {
	var cause *apidiff.Difference
	for _, d := range f.sdk.relevant {
		if d.Part != apidiff.Whole || !d.IsBreaking() || !isInModule(d.Old, use.Name) {
			continue
		}
		if cause == nil || f.namedIn[fileDifference{use.Site.File, d}] && !f.namedIn[fileDifference{use.Site.File, cause}] {
			cause = d
		}
	}
	switch {
	case cause != nil:
		f.meet(use.Site, cause, true).name = &movedName{use: use}
	case len(f.sdk.silenced) == 0:
		f.addGap(use.Site, "The new SDK lacks the module "+use.Name+", and no finding says why.")
	}
}

type fileDifference struct {
	file       *pyflow.File
	difference *apidiff.Difference
}

// isInModule reports whether a definition lies in a module or below it. A file counts as a module.
func isInModule(def *api.Def, module string) bool {
	file := strings.ReplaceAll(strings.TrimSuffix(def.File, ".py"), "/", ".")
	return module == "" || file == module || strings.HasPrefix(file, module+".")
}

// matchTokens finds type tokens in strings, as transformations and policies have them.
func (f *finder) matchTokens() {
	byToken := map[string]*apidiff.Difference{}
	for _, d := range f.sdk.relevant {
		successor := cmp.Or(d.Successor, d.New)
		isGone := successor == nil || successor.Token != d.Old.Token
		if d.Part == apidiff.Whole && d.Old.Token != "" && isGone && d.IsBreaking() && !d.Old.IsType() {
			byToken[d.Old.Token] = d
		}
	}
	for _, text := range f.trace.Tokens {
		if d := byToken[text.Node.Value()]; d != nil {
			f.meet(text.Site(), d, false)
		}
	}
}

func (f *finder) imports(yield func(Import) bool) {
	for _, use := range f.trace.Names {
		if _, isVariable := use.Node.(*pysyntax.Name); isVariable || use.Import.Statement == nil {
			continue
		}
		_, isStatement := use.Node.(*pysyntax.Alias)
		if !yield(Import{
			Package: packageOf(use.Import), Name: use.Name, IsStatement: isStatement,
			Certain: !use.Site.Dormant && !use.Site.Guarded, site: use.Site,
		}) {
			return
		}
	}
}

// packageOf returns the import name that a statement has for the SDK.
func packageOf(origin *pyflow.Import) string {
	dotted := origin.Alias.Name.Name
	if from, isFrom := origin.Statement.(*pysyntax.ImportFrom); isFrom {
		dotted = from.Module.Name
	}
	name, _, _ := strings.Cut(dotted, ".")
	return name
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

func parentOf(dotted string) string { return dotted[:max(strings.LastIndexByte(dotted, '.'), 0)] }
