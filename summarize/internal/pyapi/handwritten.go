package pyapi

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// markPrivate marks the names that are no API. An import is API only if __all__ lists it.
func (r *Reader) markPrivate() {
	for _, def := range r.file.Defs {
		name, _, _ := strings.Cut(def.Name, ".")
		if r.all != nil {
			def.Private = !r.all[name]
		} else {
			def.Private = def.Private || !isPublic(name)
		}
	}
}

// hashUnderName adds a top-level statement of a hand-written file to File.CodeHashes. It leaves out
// imports and __all__, which change whenever a name comes or goes.
func (r *Reader) hashUnderName(statement pytoken.Tokens) {
	r.scratch = appendCode(r.scratch[:0], statement)
	if len(r.scratch) == 0 || statement.Is(0, "import") || statement.Is(0, "from") || statement.Is(0, "__all__") {
		return
	}
	r.decoratorsHash += Hash(maphash.Bytes(seed, r.scratch))
	if statement.Is(0, "@") {
		return
	}
	name, _, _ := assignment(statement)
	if f, ok := parseFunction(statement); ok {
		name = f.name
	} else if c, ok := parseClass(statement); ok {
		name = c.name
	}
	r.file.CodeHashes[name] += r.decoratorsHash
	r.decoratorsHash = 0
}

// handWritten reads the names that a top-level statement defines.
func (r *Reader) handWritten(statement pytoken.Tokens, marks decorators) {
	head, block := statement.Parts()
	if f, ok := parseFunction(statement); ok {
		if !marks.overload {
			r.add(r.handWrittenFunction(r.newDef(api.Function, f.name, f.statement), f, marks))
		}
		return
	}
	if c, ok := parseClass(statement); ok {
		r.handWrittenClass(c, marks)
		return
	}
	switch {
	case head.Is(0, "__all__"):
		if r.all == nil {
			r.all = map[string]bool{}
		}
		for _, name := range stringsIn(head) {
			r.all[name] = true
		}
	case head.Is(0, "from"):
		r.reexports(head)
	case block != nil:
		if !mentions(head, "__name__") && !head.Is(0, "for") && !head.Is(0, "while") {
			for inner, marks := range r.members(class{body: block}) {
				r.handWritten(inner, marks)
			}
		}
	default:
		if name, _, ok := assignment(head); ok {
			r.add(r.newDef(api.Variable, name, head))
		}
	}
}

// assignment recognises "name = value", "name: type [= value]" and "type name = value".
func assignment(head pytoken.Tokens) (name string, annotation pytoken.Tokens, ok bool) {
	if head.Is(0, "type") && head.IsKind(1, pytoken.Name) {
		return head[1].Text, nil, true
	}
	if !head.IsKind(0, pytoken.Name) || !head.Is(1, "=") && !head.Is(1, ":") || slices.Contains([]string{"else", "try", "except", "finally"}, head[0].Text) {
		return "", nil, false
	}
	if head.Is(1, ":") {
		annotation, _, _ = head[2:].Cut("=")
	}
	return head[0].Text, annotation, true
}

// reexports reads a from-import. What a package's __init__.py imports from its own modules is API.
func (r *Reader) reexports(head pytoken.Tokens) {
	module, names, _ := head[1:].Cut("import")
	if names.Is(0, "(") {
		names = names.Inside(0)
	}
	if names.Is(0, "*") {
		r.file.StarImports = append(r.file.StarImports, module.String())
		return
	}
	for name := range names.Split(",") {
		if len(name) == 0 {
			continue
		}
		def := r.newDef(api.Variable, name[len(name)-1].Text, name)
		def.Private = r.stem != "__init__" || !module.Is(0, ".")
		r.add(def)
	}
}

func (r *Reader) handWrittenClass(c class, marks decorators) {
	def := r.newDef(api.Class, c.name, c.statement)
	switch {
	case c.extends("Resource"):
		def.Kind, def.Token = api.Resource, cmp.Or(marks.token, registration(c.body).token)
	case c.extends("Enum"), c.extends("Flag"):
		def.Kind, def.Token, def.Base = api.Enum, marks.token, enumBase(c.bases)
	}
	def.Deprecation = marks.deprecation
	r.add(def)
	for statement, marks := range r.members(c) {
		r.handWrittenMember(def, statement, marks)
	}
	def.Outputs = sorted(def.Outputs)
}

// enumBase returns the type that an enum's values also have, or "".
func enumBase(bases []string) string {
	switch _, first := api.Split(bases[0]); {
	case first == "StrEnum":
		return "str"
	case first == "IntEnum", first == "IntFlag":
		return "int"
	case len(bases) > 1:
		return bases[0]
	}
	return ""
}

func (r *Reader) handWrittenAttribute(class *api.Def, statement pytoken.Tokens) {
	name, annotation, ok := assignment(statement)
	_, value, hasValue := statement.Cut("=")
	switch {
	case !ok, !isPublic(name):
	case class.Kind != api.Enum:
		class.Outputs = append(class.Outputs, r.handWrittenOutput(name, annotation, statement))
	case hasValue:
		class.Outputs = append(class.Outputs, api.Member{Name: name, Lines: r.lines(statement), Default: expression(value)})
	}
}

// registration finds the token, and the variable with the name, that a resource passes to its base class.
func registration(body pytoken.Tokens) (passed struct{ token, name string }) {
	for i := range body {
		if body.Is(i, "__init__") && body.Is(i+1, "(") && body[i+2].IsPlainString() && strings.Count(body[i+2].Text, ":") == 2 {
			passed.token = body[i+2].Value()
			if body.Is(i+3, ",") && body.IsKind(i+4, pytoken.Name) {
				passed.name = body[i+4].Text
			}
			break
		}
	}
	return passed
}

func (r *Reader) handWrittenMember(class *api.Def, statement pytoken.Tokens, marks decorators) {
	f, isFunction := parseFunction(statement)
	head, _ := statement.Parts()
	switch {
	case !isFunction:
		r.handWrittenAttribute(class, head)
	case marks.setter, marks.overload && (f.name != "__init__" || len(class.Inputs) > 0):
	case f.name == "__init__":
		if len(class.Inputs) == 0 {
			r.handWrittenInputs(class, f)
		}
	case !isPublic(f.name):
	case marks.property && class.Kind != api.Enum:
		output := r.handWrittenOutput(f.name, f.returns, statement)
		output.Deprecation = marks.deprecation
		class.Outputs = append(class.Outputs, output)
	default:
		r.add(r.handWrittenFunction(r.newDef(api.Method, api.Join(class.Name, f.name), f.statement), f, marks))
	}
}

func (r *Reader) handWrittenFunction(def *api.Def, f function, marks decorators) *api.Def {
	def.Deprecation = marks.deprecation
	r.handWrittenInputs(def, f)
	def.Outputs = []api.Member{r.handWrittenOutput(returnValue, f.returns, f.statement)}
	return def
}

func (r *Reader) handWrittenInputs(def *api.Def, f function) {
	for i, p := range r.parameters(f) {
		if def.Kind == api.Resource && i == 0 && p.positional && (p.name == nameParameter || p.name == registration(f.body).name) {
			def.NameParameter = p.name
			continue
		}
		if def.Kind == api.Resource && (p.name == "opts" || p.name == nameParameter || !isPublic(p.name)) {
			continue
		}
		input := api.Member{Name: p.name, Lines: r.lines(p.tokens), Type: r.annotation(p.annotation).typ, Need: need(len(p.value) > 0)}
		if value := expression(p.value); value != api.None {
			input.Default = value
		}
		def.Inputs = append(def.Inputs, input)
		if p.positional {
			def.Positional = append(def.Positional, input.Name)
		}
	}
	def.Inputs = sorted(def.Inputs)
}

func (r *Reader) handWrittenOutput(name string, annotation, statement pytoken.Tokens) api.Member {
	a := r.annotation(annotation)
	output := api.Member{Name: name, Type: a.typ, Lines: r.lines(statement)}
	if a.typ != nil {
		output.Need = need(a.optionals > 0)
	}
	return output
}
