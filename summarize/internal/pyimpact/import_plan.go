package pyimpact

import (
	"regexp"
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

var (
	comment = regexp.MustCompile(`#[^\r\n]*`)
	// afterAlias and beforeAlias match what separates a name from its neighbour.
	afterAlias  = regexp.MustCompile(`^[ \t]*,\s*`)
	beforeAlias = regexp.MustCompile(`,[ \t]*(\\\r?\n[ \t]*)?$`)
)

// rewriteOf returns the one edit that makes all changes to an import statement, or nil for none.
func (p *importPlan) rewriteOf(stmt pysyntax.Stmt) *edit {
	if p == nil || stmt == nil {
		return nil
	}
	var aliases []*pysyntax.Alias
	switch s := stmt.(type) {
	case *pysyntax.Import:
		aliases = s.Names
	case *pysyntax.ImportFrom:
		aliases = s.Names
	}
	span, source := pysyntax.SpanOf(stmt), p.file.Tree.Source
	kept := p.withoutDropped(span, aliases)
	statements := joinImports(p.added[stmt])
	if slices.ContainsFunc(aliases, func(alias *pysyntax.Alias) bool { return !p.dropped[alias] }) {
		statements = append(statements, kept)
	} else {
		statements = append(comment.FindAllString(kept, -1), statements...)
	}
	if len(statements) == 1 && statements[0] == p.file.Tree.Text(span) {
		return nil
	}

	indent, newline := strings.TrimPrefix(source[lineStart(source, span.Start):span.Start], "\uFEFF"), "\n"
	if strings.Contains(source, "\r\n") {
		newline = "\r\n"
	}
	startsLine := strings.TrimSpace(indent) == ""
	switch hasCode := len(statements) > 0 && statements[len(statements)-1][0] != '#'; {
	case len(statements) == 0 && indent == "" && strings.HasPrefix(source[span.End:], newline):
		span.End += len(newline)
	case !hasCode:
		statements = append(statements, "pass")
	}
	separator := newline + indent
	if !startsLine {
		separator = "; "
		statements = slices.DeleteFunc(statements, func(statement string) bool { return statement[0] == '#' })
	}
	return &edit{p.file, span, strings.Join(statements, separator)}
}

// withoutDropped returns a statement's text with its names respelled or dropped, and all else as it is.
func (p *importPlan) withoutDropped(span pysyntax.Span, aliases []*pysyntax.Alias) string {
	text := p.file.Tree.Text(span)
	for _, alias := range slices.Backward(aliases) {
		before, after := text[:alias.Span.Start-span.Start], text[alias.Span.End-span.Start:]
		switch separator := afterAlias.FindString(after); {
		case p.respelled[alias] != "":
			text = before + p.respelled[alias] + after
		case !p.dropped[alias]:
		case strings.HasPrefix(after[len(separator):], ")") && separator != "":
			text = strings.TrimRight(before, " \t") + strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(after, " \t"), ","), "\r\n")
		case separator != "":
			text = before + after[len(separator):]
		default:
			text = beforeAlias.ReplaceAllString(before, "") + after
		}
	}
	return text
}

// joinImports writes imports as statements, with one for all names from a module.
func joinImports(imports []fromImport) []string {
	var statements []string
	at := map[string]int{}
	for _, i := range imports {
		index, known := at[i.module]
		switch {
		case i.module == "":
			statements = append(statements, "import "+i.alias())
		case known:
			statements[index] += ", " + i.alias()
		default:
			at[i.module] = len(statements)
			statements = append(statements, "from "+i.module+" import "+i.alias())
		}
	}
	return statements
}
