package pyimpact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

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
