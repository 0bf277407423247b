package pyapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// function is the parts of a def statement.
type function struct {
	name string
	// statement is all of it.
	statement, params, returns, body pytoken.Tokens
	// inline is set if the body stands on the line of the def.
	inline bool
}

func parseFunction(statement pytoken.Tokens) (f function, ok bool) {
	head, block := statement.Parts()
	if head.Is(0, "async") {
		head = head[1:]
	}
	open := afterTypeParameters(head)
	if !head.Is(0, "def") || !head.IsKind(1, pytoken.Name) || !head.Is(open, "(") {
		return f, false
	}
	returns, inline, _ := head[head.After(open):].Cut(":")
	if returns.Is(0, "->") {
		f.returns = returns[1:]
	}
	f.statement = statement
	f.name, f.params, f.body, f.inline = head[1].Text, head.Inside(open), block, len(inline) > 0
	return f, true
}

// class is the parts of a class statement.
type class struct {
	name  string
	bases []string
	// statement is all of it.
	statement, body pytoken.Tokens
}

func parseClass(statement pytoken.Tokens) (c class, ok bool) {
	head, block := statement.Parts()
	if !head.Is(0, "class") || !head.IsKind(1, pytoken.Name) {
		return c, false
	}
	if open := afterTypeParameters(head); head.Is(open, "(") {
		for base := range head.Inside(open).Split(",") {
			c.bases = append(c.bases, plainName(base.String()))
		}
	}
	c.name, c.statement, c.body = head[1].Text, statement, block
	return c, true
}

func afterTypeParameters(head pytoken.Tokens) int {
	if head.Is(2, "[") {
		return head.After(2)
	}
	return 2
}

func (c class) extends(suffix string) bool {
	return slices.ContainsFunc(c.bases, func(base string) bool { return strings.HasSuffix(base, suffix) })
}

// param is a named parameter of a function.
type param struct {
	name string
	// tokens is all of it.
	tokens, annotation, value pytoken.Tokens
	positional                bool
}

// parameters lists the named parameters other than self. The next call overwrites the result.
func (r *Reader) parameters(f function) []param {
	r.params = r.params[:0]
	positional := true
	for rest := f.params; len(rest) > 0; {
		var part pytoken.Tokens
		part, rest, _ = rest.Cut(",")
		if !part.IsKind(0, pytoken.Name) {
			positional = positional && !part.Is(0, "*")
			continue
		}
		declaration, value, _ := part.Cut("=")
		_, annotation, _ := declaration.Cut(":")
		if name := part[0].Text; name != "__self__" && (len(annotation) > 0 || len(value) > 0 || name != "self" && name != "cls") {
			r.params = append(r.params, param{name, part, annotation, value, positional})
		}
	}
	return r.params
}

// decorators is what the decorators above a class or function say.
type decorators struct {
	inputType, outputType, property, getter, setter, static, overload, outputVariant bool
	token, wireName, deprecation                                                     string
}

var decoratorSpellings = []struct {
	pattern pattern
	mark    func(d *decorators, text string)
}{
	{compile(`@_builtins.property`), markProperty},
	{compile(`@builtins.property`), markProperty},
	{compile(`@property`), markProperty},
	{compile(`@pulumi.getter`), markGetter},
	{compile(`@pulumi.getter(name="TEXT")`), markGetter},
	{compile(`@NAME.setter`), func(d *decorators, _ string) { d.setter = true }},
	{compile(`@pulumi.input_type`), func(d *decorators, _ string) { d.inputType = true }},
	{compile(`@pulumi.output_type`), func(d *decorators, _ string) { d.outputType = true }},
	{compile(`@overload`), func(d *decorators, _ string) { d.overload = true }},
	{compile(`@staticmethod`), func(d *decorators, _ string) { d.static = true }},
	{compile(`@pulumi.type_token("TEXT")`), func(d *decorators, text string) { d.token = text }},
	{compile(`@_utilities.deprecated("TEXT")`), func(d *decorators, text string) { d.deprecation = deprecationText(text) }},
	{compile(`@_utilities.lift_output_func(NAME)`), func(d *decorators, _ string) { d.outputVariant = true }},
}

func markProperty(d *decorators, _ string)      { d.property = true }
func markGetter(d *decorators, wireName string) { d.getter, d.wireName = true, wireName }

// isProperty also holds for a getter whose @property has a spelling that is not known yet.
func (d decorators) isProperty() bool { return d.property || d.getter }

func (r *Reader) decorator(statement pytoken.Tokens, marks *decorators) {
	for _, known := range decoratorSpellings {
		if known.pattern.match(statement, &r.captures) {
			known.mark(marks, r.captures.text)
			return
		}
	}
	r.recordUnknown(statement)
	name := statement[1:dottedEnd(statement, 1)]
	switch last := len(name) - 1; {
	case name.Is(last, "cached_property"):
		marks.property = true
	case name.Is(last, "deprecated"):
		marks.deprecation = deprecationText("")
		if message := last + 3; statement.IsKind(message, pytoken.String) {
			marks.deprecation = deprecationText(statement[message].Value())
		}
	}
}

func deprecationText(message string) string {
	return cmp.Or(strings.Join(strings.Fields(message), " "), "Deprecated.")
}

// lines returns the lines that some tokens stand on.
func (r *Reader) lines(tokens pytoken.Tokens) api.Lines {
	last := len(tokens) - 1
	for last > 0 && tokens[last].Kind >= pytoken.Newline {
		last--
	}
	first, end := r.scanner.Line(tokens[0]), r.scanner.Line(tokens[last])+strings.Count(tokens[last].Text, "\n")
	return api.Lines{First: int32(r.linesBefore + first), Last: int32(r.linesBefore + end)}
}
