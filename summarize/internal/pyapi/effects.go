package pyapi

import (
	"strconv"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// spellings are the statements that generators write in one kind of place.
type spellings []spelling

type spelling struct {
	pattern pattern
	// effect records what the statement means. It is nil for one that means the same whether it is there or not.
	effect func(r *Reader, c *captures)
	// inner lists what its BLOCK may hold, if that is not the same table.
	inner spellings
}

func withEffect(effect func(*Reader, *captures), sources ...string) spellings {
	var table spellings
	for _, source := range sources {
		table = append(table, spelling{pattern: compile(source), effect: effect})
	}
	return table
}

// ignored lists statements that one generator writes and another does not, or that only repeat the signature.
func ignored(sources ...string) spellings { return withEffect(nil, sources...) }

// forwarding lists spellings of one statement whose absence, or other operands, would change what the code does.
func forwarding(role string, sources ...string) spellings {
	return withEffect(func(r *Reader, c *captures) { r.recordCaptures(role, c) }, sources...)
}

func (r *Reader) recordCaptures(role string, c *captures) {
	subject := c.name
	if subject == "" && r.owner == "" && role != "return" && role != "await" { // return and await list the outputs, so they change with any of them
		subject = wholeDefinition
	}
	r.recordFor(subject, role, r.class, c.name, c.other, c.text, c.expr.String(), strconv.Itoa(c.count))
}

// body reads the statements of a function.
func (r *Reader) body(block pytoken.Tokens, table spellings) { r.statements(block, "", table) }

// statements reads a block whose docstring documents member.
func (r *Reader) statements(block pytoken.Tokens, member string, table spellings) {
	for statement := range block.Statements() {
		if isDocstringAt(statement, 0) {
			r.inDocstring = true
			r.document(member, statement[0].Inner())
			r.inDocstring = false
		} else if !r.recognise(statement, table) && !r.generatedImport(statement) {
			r.recordUnknown(statement)
		}
	}
}

func (r *Reader) recognise(statement pytoken.Tokens, table spellings) bool {
	for i := range table {
		if !table[i].pattern.match(statement, &r.captures) {
			continue
		}
		block := r.captures.block
		if effect := table[i].effect; effect != nil {
			effect(r, &r.captures)
		}
		if table[i].inner != nil {
			table = table[i].inner
		}
		r.body(block, table)
		return true
	}
	return false
}

// input finds the input that a parameter carries. A resource's constructor adds "_" to the names that it needs itself.
func (r *Reader) input(parameter string) *api.Member {
	if input := r.def.Input(parameter); input != nil {
		return input
	}
	return r.def.Input(strings.TrimSuffix(parameter, "_"))
}

// setOnce sets a field, or records that variants give it different values.
func (r *Reader) setOnce(field *string, value string) {
	if *field == "" {
		*field = value
	} else if *field != value {
		r.recordFor(wholeDefinition, "disagrees", r.function, value)
	}
}

func setDefault(r *Reader, c *captures) {
	input := r.input(c.name)
	if input == nil {
		r.record("default", c.name, expression(c.expr))
		return
	}
	r.setOnce(&input.Default, expression(c.expr))
	input.Need = api.Optional
	if r.def.Kind == api.Function {
		r.file.Shows |= api.FunctionDefaults
	} else {
		r.recordFor(input.Name, "default", input.Name, input.Default)
	}
}

// setConstant reads the assignment of something other than the parameter itself.
func setConstant(r *Reader, c *captures) {
	if input := r.input(c.name); input != nil && len(c.expr) <= 2 && (!c.expr.IsKind(0, pytoken.Name) || c.expr.Is(0, "True") || c.expr.Is(0, "False")) {
		r.setOnce(&input.Constant, expression(c.expr))
	}
	r.recordCaptures("set", c)
}

func setSecretInput(r *Reader, c *captures) {
	if input := r.input(c.name); input != nil {
		input.Secret = true
	}
	passProperty(r, c)
}

// passProperty records which parameter a resource sends as which property.
func passProperty(r *Reader, c *captures) {
	r.recordFor(c.name, "property", r.function, c.name, c.other)
	if r.function == "get" && c.other != api.None {
		r.recordFor(c.other, "get parameter", c.other)
	}
}

// passArgument reads the name under which a function sends an input.
func passArgument(r *Reader, c *captures) {
	if input := r.input(c.name); input != nil && input.WireName == "" {
		input.WireName = c.text
	}
	r.recordCaptures("argument", c)
}

func deprecateInput(r *Reader, c *captures) {
	r.file.Shows |= api.InputDeprecations
	message := deprecationText(c.text)
	if input := r.input(c.name); input != nil {
		input.Deprecation = message
	}
	r.document(c.name, message)
}

func deprecateDef(r *Reader, c *captures) {
	r.def.Deprecation = deprecationText(c.text)
	documentDeprecation(r, c)
}

func documentDeprecation(r *Reader, c *captures) { r.document("", deprecationText(c.text)) }

func (r *Reader) deprecateOutput(message string) {
	r.file.Shows |= api.OutputDeprecations
	r.output.Deprecation = message
	r.document(r.output.Name, message)
}

func deprecateGetter(r *Reader, c *captures) { r.deprecateOutput(deprecationText(c.text)) }

func setToken(r *Reader, c *captures) {
	token := c.text
	if r.def.Kind == api.Resource && !strings.Contains(token, ":") {
		token = "pulumi:providers:" + token
	}
	r.setOnce(&r.def.Token, token)
}

// callProvider reads the one statement of a function that reaches the provider.
func callProvider(r *Reader, c *captures) {
	setToken(r, c)
	r.recordFor(wholeDefinition, "call")
}

// passToExists records the same fact as get does for the property. Not every generator writes
// exists, so it must change no hash unless someone edits it.
func passToExists(r *Reader, c *captures) {
	if api.Normalize(c.text) != api.Normalize(c.name) {
		r.recordCaptures("exists", c)
	}
	r.recordFor(c.name, "get parameter", c.name)
}

func setAliases(r *Reader, c *captures) { r.def.Aliases = append(r.def.Aliases, stringsIn(c.each)...) }

func setSecretOutputs(r *Reader, c *captures) { r.secrets = append(r.secrets, stringsIn(c.each)...) }

func setReplaceOnChanges(r *Reader, c *captures) {
	r.def.ReplaceOnChanges = append(r.def.ReplaceOnChanges, stringsIn(c.each)...)
}

func stringsIn(tokens pytoken.Tokens) []string {
	var values []string
	for _, token := range tokens {
		if token.Kind == pytoken.String {
			values = append(values, token.Value())
		}
	}
	return values
}
