package pyimpact

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// importPlan is the changes to one file's imports.
type importPlan struct {
	file *pyflow.File
	// importers are the program's files that import this one.
	importers []*pyflow.File
	// mentions counts, for each name, the variables and the strings that are just that name.
	mentions map[string]int
	// taken are the names that the file has, or will have.
	taken map[string]bool
	// topImports are its imports from the SDK that stand at the top level.
	topImports []*pyflow.Import
	// unmended are the SDK's names that the file goes on to have.
	unmended []string

	dropped map[*pysyntax.Alias]bool
	// respelled holds the new text of the names that stay in their statement, and added the imports to put before one.
	respelled map[*pysyntax.Alias]string
	added     map[pysyntax.Stmt][]fromImport
}

// fromImport is "from module import name as variable", or with no module "import name as variable".
type fromImport struct{ module, name, variable string }

func (i fromImport) alias() string {
	if i.variable == i.name {
		return i.name
	}
	return i.name + " as " + i.variable
}

func (f *finder) newImportPlan(file *pyflow.File) *importPlan {
	if f.names == nil {
		f.indexByFile()
	}
	p := &importPlan{
		file: file, importers: f.importers[file], mentions: map[string]int{}, taken: map[string]bool{},
		dropped: map[*pysyntax.Alias]bool{}, respelled: map[*pysyntax.Alias]string{}, added: map[pysyntax.Stmt][]fromImport{},
	}
	for _, use := range f.names[file] {
		isImport := use.Import.Alias != nil && use.Node == pysyntax.Node(use.Import.Alias)
		if isImport && slices.Contains(file.Tree.Body, use.Import.Statement) {
			p.topImports = append(p.topImports, use.Import)
		}
		if _, form := f.sdk.after.Resolve(use.Name); !isImport && form == api.NotFound && !f.isMended(use) {
			p.unmended = append(p.unmended, use.Name)
		}
	}
	pysyntax.Inspect(file.Tree, func(node pysyntax.Node) bool {
		switch n := node.(type) {
		case *pysyntax.Name:
			p.mentions[n.ID]++
			p.taken[n.ID] = true
		case *pysyntax.Alias:
			p.taken[strings.Split(n.Name.Name, ".")[0]], p.taken[n.As.Name] = true, true
		case *pysyntax.Assign: // __all__
			if name, isName := n.Targets[0].(*pysyntax.Name); isName && name.ID == "__all__" {
				for _, exported := range words(file.Tree.Text(n.Span)) {
					p.mentions[exported]++
				}
			}
		}
		p.taken[pysyntax.BoundName(node).Name] = true
		return true
	})
	return p
}

func (f *finder) indexByFile() {
	f.importers, f.names = map[*pyflow.File][]*pyflow.File{}, map[*pyflow.File][]pyflow.NameUse{}
	for importer, files := range f.trace.Imports {
		for _, imported := range files {
			f.importers[imported] = append(f.importers[imported], importer)
		}
	}
	for _, use := range f.trace.Names {
		f.names[use.Site.File] = append(f.names[use.Site.File], use)
	}
}

func (f *finder) isMended(use pyflow.NameUse) bool {
	return slices.ContainsFunc(f.sdk.byMember[memberKey{def: use.Def}], func(d *apidiff.Difference) bool {
		h := f.hitAt[hitKey{spotOf(use.Site), d}]
		return h != nil && h.name != nil && h.caution == ""
	})
}

// isStillNamed reports whether the file goes on to name something in a module.
func (p *importPlan) isStillNamed(module string) bool {
	return slices.ContainsFunc(p.unmended, func(name string) bool { return strings.HasPrefix(name, module+".") })
}

// claim takes a name for a new variable, if the file has nothing of that name.
func (p *importPlan) claim(name string) bool {
	if p.taken[name] {
		return false
	}
	p.taken[name] = true
	return true
}

func (p *importPlan) drop(origin *pyflow.Import) { p.dropped[origin.Alias] = true }

func (p *importPlan) isDropped(origin *pyflow.Import) bool {
	return p.dropped[origin.Alias] || p.respelled[origin.Alias] != ""
}

// replace puts another import in the place of one.
func (p *importPlan) replace(origin *pyflow.Import, with fromImport) {
	module := ""
	if from, isFrom := origin.Statement.(*pysyntax.ImportFrom); isFrom {
		module = from.Module.Name
	}
	if module == with.module {
		p.respelled[origin.Alias] = with.alias()
		return
	}
	p.drop(origin)
	p.added[origin.Statement] = append(p.added[origin.Statement], with)
}

// variableFor returns an expression for one of the SDK's modules. If the file has none, it imports
// the module beside origin, which is in scope where the expression is needed.
func (p *importPlan) variableFor(origin *pyflow.Import, packageName, module string) string {
	for _, other := range p.topImports {
		isEarlier := pysyntax.SpanOf(other.Statement).Start <= pysyntax.SpanOf(origin.Statement).Start
		if isEarlier && other.Target == module && other.Variable != "*" && p.mentions[other.Variable] > 0 {
			p.mentions[other.Variable]++
			return other.Variable
		}
	}
	wanted := fromImport{name: packageName}
	if module != "" {
		wanted = fromImport{module: api.Join(packageName, parentOf(module)), name: lastPart(module)}
	}
	inScope := p.file.Tree.Body[:slices.Index(p.file.Tree.Body, origin.Statement)+1]
	for _, stmt := range append(slices.Clip(inScope), origin.Statement) {
		for _, earlier := range p.added[stmt] {
			if earlier.module == wanted.module && earlier.name == wanted.name {
				return earlier.variable
			}
		}
	}
	wanted.variable = wanted.name
	for module != "" && !p.claim(wanted.variable) {
		wanted.variable += "_module"
	}
	p.added[origin.Statement] = append(p.added[origin.Statement], wanted)
	return wanted.variable
}
