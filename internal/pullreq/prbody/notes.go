package prbody

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/sdkregen/sdkregen/summarize"
)

const (
	// maxNotesBytes is how much of one release's notes is read. GitHub allows 125,000 characters.
	maxNotesBytes = 256 << 10
	// maxLineBytes is where a line is wrapped, since parsing can take the square of its length.
	maxLineBytes = 4000
	// maxNesting is the depth below which quotes and lists lose their indentation.
	maxNesting = 8
	// maxTableCells bounds the parser, which pads every row of a table to the header's width.
	maxTableCells = 250_000
)

var (
	withTables    = goldmark.New(goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.Table))
	withoutTables = goldmark.New(goldmark.WithExtensions(extension.Linkify, extension.Strikethrough))

	language = regexp.MustCompile(`^[a-z0-9]{1,20}$`)
	// diagramLanguage matches the code blocks that GitHub draws or acts on.
	diagramLanguage = regexp.MustCompile(`^(mermaid|math|geojson|topojson|stl|suggestion)$`)
)

// notesWriter writes parsed notes anew. No byte of the source is copied as markup, so it does
// not matter whether GitHub would have parsed the source as we did.
type notesWriter struct {
	source []byte
	links  *linker
}

// quoteNotes returns an upstream's notes as the lines of a block quote, which may be cut after
// any of them. A code block counts as one line.
func quoteNotes(notes string, links *linker) []string {
	notes = strings.TrimPrefix(strings.ToValidUTF8(notes, string(utf8.RuneError)), "\ufeff")
	notes = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(notes)
	cut := len(notes) > maxNotesBytes
	if cut {
		notes = strings.ToValidUTF8(notes[:maxNotesBytes], "")
	}
	notes = wrapLongLines(notes)
	parser := withTables.Parser()
	if possibleCells(notes) > maxTableCells {
		parser = withoutTables.Parser()
	}
	w := notesWriter{source: []byte(notes), links: links}
	lines := w.blocks(parser.Parse(text.NewReader(w.source)), 0)
	if cut {
		lines = append(lines, "", "_The rest is too long to copy._")
	}
	return indent(lines, "> ", "> ")
}

func wrapLongLines(notes string) string {
	var wrapped strings.Builder
	for line := range strings.Lines(notes) {
		for len(line) > maxLineBytes {
			at := strings.LastIndexByte(line[:maxLineBytes], ' ')
			if at < maxLineBytes/2 {
				at = len(strings.ToValidUTF8(line[:maxLineBytes], ""))
			}
			wrapped.WriteString(line[:at] + "\n")
			line = line[at:]
		}
		wrapped.WriteString(line)
	}
	return wrapped.String()
}

func possibleCells(notes string) int {
	rows, columns := 0, 0
	for line := range strings.Lines(notes) {
		rows++
		columns = max(columns, strings.Count(line, "|"))
	}
	return rows * columns
}

func (w notesWriter) blocks(parent ast.Node, depth int) []string {
	var lines []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		block := w.block(node, depth)
		if len(block) == 0 {
			continue
		}
		// Only a bullet is sure to interrupt the paragraph before it.
		if len(lines) > 0 && (parent.Kind() != ast.KindListItem || !strings.HasPrefix(block[0], "- ")) {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}

func (w notesWriter) block(node ast.Node, depth int) []string {
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		return splitLines(w.inline(node, inParagraph))
	case *ast.Heading:
		// The smallest useful heading cannot pass for one of our sections.
		return indent(splitLines(w.inline(node, inHeading)), "##### ", "")
	case *ast.FencedCodeBlock:
		return w.code(node, string(node.Language(w.source)))
	case *ast.CodeBlock:
		return w.code(node, "")
	case *ast.HTMLBlock:
		return splitLines(w.htmlText(node))
	case *east.Table:
		return w.table(node)
	case *ast.List:
		if depth < maxNesting {
			return w.list(node, depth)
		}
	case *ast.Blockquote:
		if depth < maxNesting {
			return indent(w.blocks(node, depth+1), "> ", "> ")
		}
	}
	return w.blocks(node, depth)
}

func (w notesWriter) code(node ast.Node, name string) []string {
	block := summarize.MarkdownCodeBlock(string(node.Lines().Value(w.source)))
	if language.MatchString(name) && !diagramLanguage.MatchString(name) {
		block = strings.Replace(block, "\n", name+"\n", 1)
	}
	return []string{block}
}

func (w notesWriter) list(list *ast.List, depth int) []string {
	var lines []string
	number := min(list.Start, 1_000_000) // a longer number could overflow a list marker
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "- "
		if list.IsOrdered() {
			marker = strconv.Itoa(number) + ". "
			number++
		}
		lines = append(lines, indent(w.blocks(item, depth+1), marker, strings.Repeat(" ", len(marker)))...)
	}
	return lines
}

func (w notesWriter) table(table *east.Table) []string {
	var lines []string
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var line strings.Builder
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			line.WriteString("| " + w.inline(cell, inCell) + " ")
		}
		line.WriteString("|")
		if len(lines) == 0 {
			line.WriteString("\n" + strings.Repeat("| --- ", row.ChildCount()) + "|")
		}
		lines = append(lines, line.String())
	}
	return lines
}

// splitLines returns the lines that hold something, without the indentation that would make them code.
func splitLines(paragraph string) []string {
	var lines []string
	for line := range strings.Lines(paragraph) {
		line = strings.Trim(line, " \n")
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// indent puts first before the first line and rest before the others.
func indent(lines []string, first, rest string) []string {
	for i, line := range lines {
		lines[i] = strings.TrimRight(first+strings.ReplaceAll(line, "\n", "\n"+rest), " ")
		first = rest
	}
	return lines
}
