package pyapi

import (
	"cmp"
	"iter"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// generatedClass reads a class if it is of a kind that generators write.
func (r *Reader) generatedClass(statement pytoken.Tokens, marks decorators) bool {
	c, ok := parseClass(statement)
	if !ok || c.body == nil {
		return false
	}
	holdsTypes := HoldsTypes(r.name)
	if holdsTypes {
		r.owner = strings.TrimSuffix(strings.TrimSuffix(c.name, "Dict"), "Args")
	}
	switch {
	case marks.inputType, marks.outputType:
		def := r.objectType(c, marks)
		if holdsTypes {
			r.add(def)
		} else {
			r.helpers[def.Name] = def
		}
	case len(c.bases) == 1 && c.bases[0] == "TypedDict":
		r.dictVariant(c)
	case len(c.bases) == 2 && c.bases[1] == "Enum":
		r.add(r.enum(c, marks))
	case len(c.bases) == 1 && c.name == "Awaitable"+c.bases[0]:
		r.body(c.body, awaitableSpellings)
	case c.name == "_ExportableConfig":
		r.configClass(c)
	case c.extends("Resource") && hasMethod(c, "_internal_init"):
		r.resource(c, marks)
	default:
		return false
	}
	return true
}

func hasMethod(c class, name string) bool {
	for statement := range c.body.Statements() {
		if statement.Is(0, "def") && statement.Is(1, name) {
			return true
		}
	}
	return false
}

// members yields the statements of a class with their decorators, and records its docstring.
func (r *Reader) members(c class) iter.Seq2[pytoken.Tokens, decorators] {
	return func(yield func(pytoken.Tokens, decorators) bool) {
		var marks decorators
		for statement := range c.body.Statements() {
			r.class, r.function = c.name, ""
			switch {
			case statement.Is(0, "@"):
				r.decorator(statement, &marks)
			case isDocstringAt(statement, 0):
				r.document("", statement[0].Inner())
			case !yield(statement, marks):
				return
			default:
				marks = decorators{}
			}
		}
	}
}

// generatedMethod parses a statement that has the form of a generator's def.
func (r *Reader) generatedMethod(statement pytoken.Tokens) (function, bool) {
	if !statement.Is(0, "def") {
		return function{}, false
	}
	f, ok := parseFunction(statement)
	r.function = f.name
	// A call in a signature runs on import, and no generator writes one.
	return f, ok && !f.inline && !mentions(f.params, "(") && !mentions(f.returns, "(")
}

// objectType reads a class marked as an input or output type: a nested type, a resource's
// arguments or state, or a function's result.
func (r *Reader) objectType(c class, marks decorators) *api.Def {
	def := r.newDef(api.OutputType, c.name, c.statement)
	if marks.inputType {
		def.Kind = api.InputType
	}
	r.def = def
	if len(c.bases) > 0 && r.stem != outputsModule || len(c.bases) > 1 || len(c.bases) == 1 && c.bases[0] != "dict" {
		r.record("bases", strings.Join(c.bases, ","))
	}
	for statement, marks := range r.members(c) {
		switch f, ok := r.generatedMethod(statement); {
		case !ok:
			r.recordUnknown(statement)
		case marks.isProperty():
			r.getter(f, marks)
		case marks.setter:
			for _, p := range r.parameters(f) {
				r.recordInput(f.name, r.annotation(p.annotation))
			}
			r.body(f.body, setterSpellings)
		case f.name == "__init__", f.name == "_configure":
			inputs := r.signature(f)
			if f.name == "__init__" {
				def.Inputs = sorted(inputs)
			}
			r.body(f.body, constructorSpellings)
		case !r.recognise(statement, outputMethodSpellings):
			r.recordUnknown(statement)
		}
	}
	def.Outputs = sorted(def.Outputs)
	if def.Kind == api.OutputType {
		// Users do not construct it, so its parameters matter only for their defaults.
		for _, parameter := range def.Inputs {
			if output := def.Output(parameter.Name); output != nil {
				output.Default, output.Constant = parameter.Default, cmp.Or(output.Constant, parameter.Constant)
			}
		}
		def.Inputs = nil
	}
	return def
}

// signature records the parameters of a generated function, and returns them as inputs.
func (r *Reader) signature(f function) []api.Member {
	r.inputs = r.inputs[:0]
	for _, p := range r.parameters(f) {
		if len(p.value) > 0 && (len(p.value) > 1 || p.value[0].Text != api.None) {
			r.recordUnknown(p.value)
		}
		if r.isPulumiParameter(p) {
			continue
		}
		a := r.annotation(p.annotation)
		if r.def.Kind == api.OutputType {
			r.recordFor(p.name, "parameter", r.class, p.name)
		} else {
			r.recordInput(p.name, a)
		}
		if a.itemsTakeOutputs && r.def.Kind == api.InputType {
			r.recordFor(p.name, "items may be outputs", p.name)
		}
		r.inputs = append(r.inputs, api.Member{
			Name: p.name, Lines: r.lines(p.tokens), Type: a.typ, Need: need(len(p.value) > 0), Constant: a.literal,
			Plain: !a.takesOutput && a.typ != nil && a.typ.Name != api.Any,
		})
	}
	return r.inputs
}

func (r *Reader) recordInput(name string, a annotation) {
	r.recordFor(name, "input", strings.TrimSuffix(name, "_"), a.shape)
}

// isPulumiParameter tells Pulumi's own parameters from the provider's.
func (r *Reader) isPulumiParameter(p param) bool {
	switch p.name {
	case "__props__", "__name__", "__opts__", "_setter":
		return true
	case "opts":
		return strings.Contains(p.annotation.String(), "Options")
	case "resource_name", "args", "id":
		return r.def.Kind == api.Resource && p.positional && (p.name == "resource_name" || len(r.inputs) == 0 && r.isOwnParameter(p))
	}
	return false
}

// isOwnParameter recognises the id that get takes, and the arguments class that a constructor does.
func (r *Reader) isOwnParameter(p param) bool {
	a := r.annotation(p.annotation)
	return len(p.value) == 0 || !a.takesOutput && a.typ != nil && strings.HasPrefix(a.typ.Name, r.def.Name)
}

func (r *Reader) getter(f function, marks decorators) {
	a := r.annotation(f.returns)
	r.output = api.Member{Name: f.name, WireName: cmp.Or(marks.wireName, f.name), Lines: r.lines(f.statement), Type: a.typ, Need: need(a.optionals > 0), Constant: a.literal}
	if !marks.property || !marks.getter {
		r.recordFor(f.name, "half a getter", f.name)
	}
	if marks.wireName != "" {
		r.recordFor(f.name, "wire", f.name, marks.wireName)
	}
	if marks.deprecation != "" {
		r.deprecateOutput(marks.deprecation)
	}
	r.statements(f.body, f.name, getterSpellings)
	if r.def.Kind == api.InputType {
		r.recordInput(f.name, a)
		if input := r.def.Input(f.name); input != nil {
			input.WireName, input.Lines, input.Docs = r.output.WireName, r.output.Lines, r.output.Docs
		}
	} else {
		r.def.Outputs = append(r.def.Outputs, r.output)
	}
}

// dictVariant records the fields of XArgsDict, which say nothing that XArgs does not.
func (r *Reader) dictVariant(c class) {
	defer r.endVariant(len(r.forwarding), c.name)
	field := ""
	for statement := range c.body.Statements() {
		head, block := statement.Parts()
		_, _, hasValue := head.Cut("=")
		switch {
		case isDocstringAt(statement, 0):
			r.document(field, statement[0].Inner())
		case head.IsKind(0, pytoken.Name) && head.Is(1, ":") && !hasValue && block == nil:
			field = head[0].Text
			r.recordInput(field, r.annotation(head[2:]))
		case len(head) != 1 || !head.Is(0, "pass"):
			r.recordUnknown(statement)
		}
	}
}

var enumValue = compile(`NAME = EXPR`)

func (r *Reader) enum(c class, marks decorators) *api.Def {
	def := r.newDef(api.Enum, c.name, c.statement)
	def.Token, def.Base = marks.token, c.bases[0]
	value := ""
	for statement := range c.body.Statements() {
		switch {
		case isDocstringAt(statement, 0):
			r.document(value, statement[0].Inner())
		case enumValue.match(statement, &r.captures):
			value = r.captures.name
			def.Outputs = append(def.Outputs, api.Member{Name: value, Lines: r.lines(statement), Default: expression(r.captures.expr)})
		default:
			r.recordUnknown(statement)
		}
	}
	def.Outputs = sorted(def.Outputs)
	return def
}
