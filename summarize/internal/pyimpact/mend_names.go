package pyimpact

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// movedName is the mention of a class or a function that moved, or with no newName of a module that is gone.
type movedName struct {
	use     pyflow.NameUse
	newName string
}

// mendNames writes the edits for the names that moved, with those of the imports that they need.
func (f *finder) mendNames() {
	byImport := map[*pyflow.Import][]*hit{}
	var origins []*pyflow.Import
	for _, h := range f.hits {
		if h.name == nil {
			continue
		}
		origin := h.name.use.Import
		h.edits = suggestName(h.name)
		h.warn(h.name.use.Node == nil || origin.Statement == nil || origin.Variable == "*", cautionFixed)
		if byImport[origin] == nil {
			origins = append(origins, origin)
		}
		byImport[origin] = append(byImport[origin], h)
	}
	plans := map[*pyflow.File]*importPlan{}
	for _, origin := range origins {
		if origin.Statement == nil {
			continue
		}
		if plans[origin.File] == nil {
			plans[origin.File] = f.newImportPlan(origin.File)
		}
		if _, form := f.sdk.Resolve(origin.Target); form == api.Module {
			f.mendThroughModule(plans[origin.File], origin, byImport[origin])
		} else {
			f.mendImportedName(plans[origin.File], origin, byImport[origin])
		}
	}
	for _, origin := range origins {
		if rewrite := plans[origin.File].rewriteOf(origin.Statement); rewrite != nil {
			for _, h := range byImport[origin] {
				if h.caution == "" && (h.name.newName != "" || plans[origin.File].isDropped(origin)) {
					h.edits = append(h.edits, *rewrite)
				}
			}
		}
	}
}

// suggestName returns an edit that shows the new name, without the import that it may need.
func suggestName(moved *movedName) []edit {
	use := moved.use
	attribute, isAttribute := use.Node.(*pysyntax.Attribute)
	switch {
	case moved.newName == "" || use.Node == nil:
		return nil
	case !isAttribute || parentOf(moved.newName) == parentOf(use.Name):
		return []edit{replacement(use.Site, lastPart(moved.newName))}
	}
	site := use.Site
	site.Span.Start = attribute.Span.Start + use.Shift
	if root := rootOf(attribute); root != nil && root.ID == use.Import.Variable {
		if rest, isBelow := cutModule(moved.newName, use.Import.Target); isBelow {
			return []edit{replacement(site, root.ID+"."+rest)}
		}
	}
	return []edit{replacement(site, moved.newName)}
}

// rootOf returns the a of a.b.c, or nil if the chain starts with something else.
func rootOf(attribute *pysyntax.Attribute) *pysyntax.Name {
	if inner, isAttribute := attribute.Value.(*pysyntax.Attribute); isAttribute {
		return rootOf(inner)
	}
	name, _ := attribute.Value.(*pysyntax.Name)
	return name
}

// cutModule returns a dotted name from below a module.
func cutModule(name, module string) (rest string, isBelow bool) {
	if module == "" {
		return name, true
	}
	return strings.CutPrefix(name, module+".")
}

// mendImportedName mends "from package import Old" and the mentions of Old.
func (f *finder) mendImportedName(plan *importPlan, origin *pyflow.Import, hits []*hit) {
	imported := slices.IndexFunc(hits, func(h *hit) bool { return h.name.use.Node == pysyntax.Node(origin.Alias) })
	caution := cautionImport
	if imported >= 0 {
		caution = hits[imported].caution
	}
	if caution != "" || hits[imported].name.newName == "" {
		for _, h := range hits {
			h.warn(true, cmp.Or(caution, cautionImport))
		}
		return
	}
	newName := hits[imported].name.newName
	mentions, allPlain := 0, true
	for _, h := range hits {
		if _, isVariable := h.name.use.Node.(*pysyntax.Name); isVariable && h.name.use.Shift == 0 {
			mentions++
		}
		allPlain = allPlain && h.caution == "" && h.site.File == origin.File
	}
	// Where anything else may depend on the variable, it keeps its name.
	variable := origin.Variable
	if origin.Alias.As.Name == "" && allPlain && plan.isOnlyMentioned(variable, mentions) && plan.claim(lastPart(newName)) {
		variable = lastPart(newName)
	}
	plan.replace(origin, fromImport{module: api.Join(f.sdk.NewName, parentOf(newName)), name: lastPart(newName), variable: variable})
	for _, h := range hits {
		h.edits, h.caution = nil, ""
		if h != hits[imported] && variable != origin.Variable {
			h.edits = []edit{replacement(h.site, variable)}
		}
	}
}

// mendThroughModule mends the mentions that start at an imported module, such as aws.s3.Old.
func (f *finder) mendThroughModule(plan *importPlan, origin *pyflow.Import, hits []*hit) {
	movedAway := 0
	for _, h := range hits {
		use, newName := h.name.use, h.name.newName
		attribute, isAttribute := use.Node.(*pysyntax.Attribute)
		if h.caution != "" || newName == "" || isAttribute && parentOf(newName) == parentOf(use.Name) {
			continue
		}
		var root *pysyntax.Name
		if isAttribute {
			root = rootOf(attribute)
		}
		isPlain := root != nil && root.ID == origin.Variable && use.Site.File == origin.File && !strings.ContainsAny(use.Site.File.Tree.Text(h.edits[0].span), "#()")
		h.warn(!isPlain, cautionImport)
		if _, isBelow := cutModule(newName, origin.Target); isPlain && !isBelow {
			h.edits[0].text = plan.variableFor(origin, f.sdk.NewName, parentOf(newName)) + "." + lastPart(newName)
			if use.Shift == 0 {
				movedAway++
			}
		}
	}
	goneModule := slices.IndexFunc(hits, func(h *hit) bool { return h.name.newName == "" })
	allMended := !slices.ContainsFunc(hits, func(h *hit) bool { return h.caution != "" })
	_, isPlainImport := origin.Statement.(*pysyntax.Import)
	switch {
	case !allMended:
	case goneModule >= 0 && isPlainImport && origin.Alias.As.Name == "": // import package.gone
		if f.sdk.successors[hits[goneModule].difference.Old] != nil && !plan.isStillNamed(hits[goneModule].name.use.Name) {
			plan.replace(origin, fromImport{name: f.sdk.NewName, variable: f.sdk.NewName})
		}
	case movedAway > 0 && plan.isOnlyMentioned(origin.Variable, movedAway):
		plan.drop(origin)
	}
}

// isOnlyMentioned reports whether a variable has exactly that many mentions in the file, and no other file can import it.
func (p *importPlan) isOnlyMentioned(variable string, mentions int) bool {
	if p.mentions[variable] != mentions || path.Base(p.file.Path) == "__init__.py" {
		return false
	}
	return !slices.ContainsFunc(p.importers, func(importer *pyflow.File) bool {
		return importsName(importer, variable)
	})
}

// importsName reports whether a file could take a name from a module of the program.
func importsName(file *pyflow.File, name string) (found bool) {
	if !strings.Contains(file.Saved, name) {
		return false
	}
	pysyntax.Inspect(file.Tree, func(node pysyntax.Node) bool {
		switch n := node.(type) {
		case *pysyntax.Alias:
			found = found || n.Name.Name == name || n.Name.Name == "*"
		case *pysyntax.Attribute:
			found = found || n.Attr.Name == name
		}
		return !found
	})
	return found
}
