package prbody

import (
	"bufio"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	goldhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/sdkregen/sdkregen/summarize"
)

// place is the kind of block that inline content is in. Only a paragraph may have line breaks.
type place int

const (
	inParagraph place = iota
	inHeading
	inCell
)

// layoutTags are dropped. Any other tag is likelier a placeholder such as <name>, and is shown.
var layoutTags = regexp.MustCompile(`(?is)<!--.*?(?:-->|$)|</?(?:a|b|blockquote|br|center|code|dd|del|details|div|dl|dt|em|` +
	`h[1-6]|hr|i|img|ins|kbd|li|ol|p|picture|pre|s|samp|source|span|strong|sub|summary|sup|` +
	`table|tbody|td|tfoot|th|thead|tr|tt|u|ul|video)(?:\s[^<>]*)?/?>`)

var spacingTags = regexp.MustCompile(`(?i)^</?(?:br|li|p|td|th)\b`)

// inlineWriter holds text back until markup follows, so that what the source split, as in
// "@<b></b>name", is made harmless as a whole.
type inlineWriter struct {
	notes   notesWriter
	place   place
	inLink  bool
	pending strings.Builder
	out     strings.Builder
}

func (w notesWriter) inline(parent ast.Node, where place) string {
	inline := inlineWriter{notes: w, place: where}
	inline.children(parent)
	return inline.finish()
}

func (w notesWriter) htmlText(block *ast.HTMLBlock) string {
	source := string(block.Lines().Value(w.source))
	if block.HasClosure() {
		source += string(block.ClosureLine.Value(w.source))
	}
	inline := inlineWriter{notes: w}
	for line := range strings.Lines(html.UnescapeString(dropTags(source))) {
		inline.pending.WriteString(strings.TrimSpace(line))
		inline.markup("\n")
	}
	return inline.finish()
}

func dropTags(source string) string {
	return layoutTags.ReplaceAllStringFunc(source, func(tag string) string {
		if spacingTags.MatchString(tag) {
			return " "
		}
		return ""
	})
}

func (w *inlineWriter) children(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		w.node(node)
	}
}

func (w *inlineWriter) node(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		w.pending.WriteString(decode(node.Value(w.notes.source)))
		if node.SoftLineBreak() || node.HardLineBreak() {
			w.lineBreak()
		}
	case *ast.RawHTML:
		w.pending.WriteString(dropTags(string(node.Segments.Value(w.notes.source))))
	case *ast.CodeSpan:
		w.codeSpan(node)
	case *ast.Emphasis:
		w.emphasis(node, strings.Repeat("*", node.Level))
	case *east.Strikethrough:
		w.emphasis(node, "~~")
	case *ast.Link:
		w.link(node, decode(node.Destination), "link")
	case *ast.Image:
		w.link(node, decode(node.Destination), "image")
	case *ast.AutoLink:
		w.autoLink(node)
	default:
		w.children(node)
	}
}

func (w *inlineWriter) lineBreak() {
	if w.place == inParagraph && !w.inLink {
		w.markup("\n")
	} else {
		w.pending.WriteString(" ")
	}
}

func (w *inlineWriter) codeSpan(span *ast.CodeSpan) {
	var content strings.Builder
	for node := span.FirstChild(); node != nil; node = node.NextSibling() {
		if text, ok := node.(*ast.Text); ok {
			content.Write(text.Value(w.notes.source))
		}
	}
	if w.place == inCell && strings.Contains(content.String(), "|") {
		// Parsers disagree on where such code ends.
		w.pending.WriteString(content.String())
		return
	}
	if w.pending.Len() == 0 && strings.HasSuffix(w.out.String(), "`") {
		w.pending.WriteString(" ") // or the two delimiters would run together
	}
	w.markup(summarize.MarkdownCode(content.String()))
}

// emphasis drops its marks where they would touch others, with which they could form a rule or a fence.
func (w *inlineWriter) emphasis(node ast.Node, mark string) {
	inner := inlineWriter{notes: w.notes, place: w.place, inLink: w.inLink}
	inner.children(node)
	content := inner.finish()
	if content == "" {
		return
	}
	if strings.ContainsAny(content[:1]+content[len(content)-1:], " \n*~") {
		mark = ""
	}
	if mark == "" || w.pending.Len() == 0 && strings.HasSuffix(w.out.String(), mark[:1]) {
		w.markup("\u200b" + content + "\u200b")
		return
	}
	w.markup(mark + content + mark)
}

func (w *inlineWriter) link(node ast.Node, destination, unlabelled string) {
	target := w.notes.links.resolve(destination)
	if w.inLink || target == "" {
		w.children(node)
		return
	}
	inner := inlineWriter{notes: w.notes, place: w.place, inLink: true}
	inner.children(node)
	label := inner.finish()
	if strings.TrimSpace(label) == "" {
		label = unlabelled
	}
	w.notes.links.noteLink(w.pending.String(), label, target)
	w.markup(summarize.MarkdownLink(label, target))
}

func (w *inlineWriter) autoLink(node *ast.AutoLink) {
	label, address := string(node.Label(w.notes.source)), string(node.URL(w.notes.source))
	if target := w.notes.links.resolve(address); target != "" && node.AutoLinkType == ast.AutoLinkURL && !w.inLink {
		w.notes.links.noteLink(w.pending.String(), label, target)
		w.markup(summarize.MarkdownLink(summarize.MarkdownText(w.notes.links.shorten(label)), target))
		return
	}
	w.pending.WriteString(label)
}

func (w *inlineWriter) markup(markup string) {
	if w.inLink {
		w.out.WriteString(summarize.MarkdownText(w.pending.String()))
	} else {
		w.out.WriteString(w.notes.links.linkIssues(w.pending.String()))
	}
	w.pending.Reset()
	w.out.WriteString(markup)
}

func (w *inlineWriter) finish() string {
	w.markup("")
	return w.out.String()
}

// decode resolves backslash escapes and entities in one pass, as a Markdown renderer does.
func decode(source []byte) string {
	if !strings.ContainsAny(string(source), `\&`) {
		return string(source)
	}
	var escaped strings.Builder
	buffer := bufio.NewWriter(&escaped)
	goldhtml.DefaultWriter.Write(buffer, source)
	_ = buffer.Flush() // a strings.Builder cannot fail
	return html.UnescapeString(escaped.String())
}
