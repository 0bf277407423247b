// Package mapping edits the tables in which a bridged provider gives each Terraform resource and
// data source its Pulumi token. It changes whole lines, so comments and formatting stay.
package mapping

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
)

// Kind is what a table maps, in tfgen's words.
type Kind string

// The kinds.
const (
	Resource   Kind = "resource"
	DataSource Kind = "data source"
)

// kindOfType has the names of a table's element type in the bridge's packages tfbridge and info.
var kindOfType = map[string]Kind{"ResourceInfo": Resource, "Resource": Resource, "DataSourceInfo": DataSource, "DataSource": DataSource}

// File is a Go file of the provider, with the entries of its tables.
type File struct {
	Name string
	// source has plain line ends, and crlf is whether the file on disk has the other kind.
	source  []byte
	crlf    bool
	syntax  *ast.File
	entries []entry
}

// entry is one line of a table, such as "acme_box": {Tok: makeResource(mainMod, "Box")}.
type entry struct {
	file *File
	kind Kind
	// name is Terraform's.
	name string
	node *ast.KeyValueExpr
	// token is nil where the entry has none, or one of a form that cannot be copied.
	token *tokenExpression
}

// Parse reads a Go file's tables.
func Parse(name string, source []byte) (*File, error) {
	lines := bytes.Count(source, []byte("\n"))
	f := &File{Name: name, source: source, crlf: lines > 0 && bytes.Count(source, []byte("\r\n")) == lines}
	if f.crlf {
		f.source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
	}
	var err error
	f.syntax, err = parser.ParseFile(token.NewFileSet(), name, f.source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	ast.Inspect(f.syntax, func(node ast.Node) bool {
		table, ok := node.(*ast.CompositeLit)
		if !ok || kindOfTable(table) == "" {
			return true
		}
		for _, element := range table.Elts {
			pair, ok := element.(*ast.KeyValueExpr)
			if ok && stringValue(pair.Key) != "" {
				f.entries = append(f.entries, entry{file: f, kind: kindOfTable(table), name: stringValue(pair.Key), node: pair, token: f.readToken(pair.Value)})
			}
		}
		return false
	})
	return f, nil
}

func kindOfTable(table *ast.CompositeLit) Kind {
	mapType, ok := table.Type.(*ast.MapType)
	if !ok {
		return ""
	}
	pointer, ok := mapType.Value.(*ast.StarExpr)
	if !ok {
		return ""
	}
	named, ok := pointer.X.(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	return kindOfType[named.Sel.Name]
}

// stringValue returns "" for all but a string literal.
func stringValue(expression ast.Expr) string {
	literal, ok := expression.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return ""
	}
	value, _ := strconv.Unquote(literal.Value)
	return value
}

func (f *File) offset(position token.Pos) int { return int(position - f.syntax.FileStart) }

func (f *File) text(from, to token.Pos) string { return string(f.source[f.offset(from):f.offset(to)]) }

// lines returns the offsets of the lines that the entry fills, unless other code shares them.
func (e entry) lines() (start, end int, alone bool) {
	source, from, to := e.file.source, e.file.offset(e.node.Pos()), e.file.offset(e.node.End())
	start = bytes.LastIndexByte(source[:from], '\n') + 1
	rest, _, _ := bytes.Cut(source[to:], []byte("\n"))
	code, _, _ := bytes.Cut(rest, []byte("//"))
	alone = len(bytes.TrimSpace(source[start:from])) == 0 && string(bytes.TrimSpace(code)) == ","
	return start, to + len(rest) + 1, alone
}

// replace returns the file's content with text in place of a range. A file that gofmt had
// aligned is aligned again.
func (f *File) replace(start, end int, text string) []byte {
	edited := slices.Concat(f.source[:start], []byte(text), f.source[end:])
	formatted, _ := format.Source(f.source)
	realigned, err := format.Source(edited)
	if err == nil && bytes.Equal(formatted, f.source) {
		edited = realigned
	}
	if f.crlf {
		return bytes.ReplaceAll(edited, []byte("\n"), []byte("\r\n"))
	}
	return edited
}
