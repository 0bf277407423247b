package pyimport

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pyfile"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// module is what one file needs from others and offers to them. It holds no part of the source.
type module struct {
	imports []importStatement
	names   map[string]bool // all that its top level binds
	// exports has the line of each name in __all__. It is nil unless that is one plain list.
	exports map[string]int
	// open says that the module may have more names, as it was not read whole or makes them as it runs.
	open   bool
	faults []Fault
}

// importStatement is import path, or from path import names, with level dots before path.
type importStatement struct {
	line  int
	level int
	path  string
	names []string
}

func readModule(tree fs.FS, file string) (*module, error) {
	entry, err := treediff.Lookup(tree, file)
	if err != nil || !entry.Mode.IsFile() {
		return &module{open: true}, err
	}
	var r moduleReader
	err = pyfile.Read(entry, func(pieces iter.Seq[string]) bool {
		r = moduleReader{module: &module{names: map[string]bool{}}}
		for piece := range pieces {
			if !r.readPiece(piece) {
				return false
			}
		}
		return true
	})
	if errors.Is(err, treediff.ErrTooLarge) {
		return &module{open: true, faults: []Fault{{Kind: Unchecked, Reason: "the file is too large"}}}, nil
	}
	if r.mentionsOfAll > 1 {
		r.module.exports = nil
	}
	return r.module, err
}

type moduleReader struct {
	module *module
	// lines are those of the piece that is being read, and linesBefore counts those of the earlier ones.
	lines         pytoken.Lines
	linesBefore   int
	mentionsOfAll int
}

func (r *moduleReader) readPiece(piece string) (isValid bool) {
	source, err := pysyntax.Decode(piece)
	if err == nil {
		r.lines = pytoken.Lines{Source: source}
		err = pysyntax.Check(source, func(statement pysyntax.Stmt) { r.read(statement, true) })
		r.linesBefore += r.lines.At(len(source)) - 1
	}
	if refusal, refused := errors.AsType[*pysyntax.Error](err); refused {
		r.module.open, r.module.faults = true, append(r.module.faults, syntaxFault(source, refusal))
	}
	return err == nil
}

func (r *moduleReader) line(node pysyntax.Node) int {
	return r.linesBefore + r.lines.At(pysyntax.SpanOf(node).Start)
}

// read notes what a part of the module's top level does. always says that every import of the module runs it.
func (r *moduleReader) read(node pysyntax.Node, always bool) {
	if name := pysyntax.BoundName(node).Name; name != "" {
		r.module.names[strings.Clone(name)] = true
		r.module.open = r.module.open || name == "__getattr__"
	}
	switch n := node.(type) {
	case *pysyntax.FunctionDef, *pysyntax.Lambda:
		return
	case *pysyntax.ClassDef:
		r.checkEnum(n)
		return
	case *pysyntax.If:
		if lastName(n.Test) == "TYPE_CHECKING" {
			for _, statement := range n.Else {
				r.read(statement, always)
			}
			return
		}
		always = false
	case *pysyntax.Try, *pysyntax.With, *pysyntax.For, *pysyntax.While, *pysyntax.Match:
		always = false
	case *pysyntax.Name, *pysyntax.Attribute:
		// With globals() or sys.modules, code can add names that we do not see.
		r.module.open = r.module.open || lastName(n) == "globals" || lastName(n) == "modules"
		if lastName(n) == "__all__" {
			r.mentionsOfAll++
		}
	case *pysyntax.Alias:
		r.module.open = r.module.open || n.Name.Name == "*" && !always
	}
	if always {
		r.readImports(node)
		r.readExports(node)
	}
	pysyntax.Children(node, func(child pysyntax.Node) { r.read(child, always) })
}

func (r *moduleReader) readImports(node pysyntax.Node) {
	add := func(level int, path string, names []string) {
		r.module.imports = append(r.module.imports, importStatement{line: r.line(node), level: level, path: strings.Clone(path), names: names})
	}
	switch n := node.(type) {
	case *pysyntax.Import:
		for _, alias := range n.Names {
			add(0, alias.Name.Name, nil)
		}
	case *pysyntax.ImportFrom:
		names := make([]string, len(n.Names))
		for i, alias := range n.Names {
			names[i] = strings.Clone(alias.Name.Name)
		}
		add(n.Level, n.Module.Name, names)
	case *pysyntax.Call:
		// A generated __init__.py loads its subpackages with _utilities.lazy_import('pulumi_x.sub').
		if lastName(n.Func) != "lazy_import" || len(n.Args) != 1 {
			return
		}
		if path, ok := n.Args[0].(*pysyntax.Str); ok {
			add(0, path.Value(), nil)
		}
	}
}

func (r *moduleReader) readExports(node pysyntax.Node) {
	assign, ok := node.(*pysyntax.Assign)
	if !ok || pysyntax.BoundName(assign.Targets[0]).Name != "__all__" {
		return
	}
	list, ok := assign.Value.(*pysyntax.List)
	if !ok {
		return
	}
	r.module.exports = make(map[string]int, len(list.Elts))
	for _, item := range list.Elts {
		if name, ok := item.(*pysyntax.Str); ok {
			r.module.exports[strings.Clone(name.Value())] = r.line(name)
		}
	}
}

// checkEnum finds a name that an enum has twice, for which Python raises a TypeError.
func (r *moduleReader) checkEnum(class *pysyntax.ClassDef) {
	isEnumBase := func(base pysyntax.Expr) bool {
		return slices.Contains([]string{"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"}, lastName(base))
	}
	if !slices.ContainsFunc(class.Bases, isEnumBase) {
		return
	}
	seen := map[string]bool{}
	for _, statement := range class.Body {
		assign, ok := statement.(*pysyntax.Assign)
		if !ok {
			continue
		}
		name := pysyntax.BoundName(assign.Targets[0]).Name
		if seen[name] {
			r.module.faults = append(r.module.faults, Fault{
				Kind: RepeatedEnumName, Line: r.line(assign), Reason: fmt.Sprintf("the enum %s has the name %s twice", class.Name.Name, name),
				Class: strings.Clone(class.Name.Name), Member: strings.Clone(name),
			})
		}
		seen[name] = name != "" && !strings.HasPrefix(name, "__") // private names are no members
	}
}

// lastName returns b for the expressions b and a.b, and "" for others.
func lastName(expr pysyntax.Expr) string {
	switch expr := expr.(type) {
	case *pysyntax.Name:
		return expr.ID
	case *pysyntax.Attribute:
		return expr.Attr.Name
	}
	return ""
}
