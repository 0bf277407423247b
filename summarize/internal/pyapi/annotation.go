package pyapi

import (
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// maxTypeDepth bounds the nesting of an annotation. A deeper part is compared as text.
const maxTypeDepth = 64

// annotation is a type with what its outer wrappers say.
type annotation struct {
	typ *api.Type
	// optionals counts the Optional wrappers. The _output variant of a function has two on an optional input.
	optionals int
	// takesOutput is set for Input[T] and Output[T].
	takesOutput bool
	// itemsTakeOutputs is set if the items of a list or map are Input[T].
	itemsTakeOutputs bool
	literal          string
	// shape is what the annotations of one input share across all its variants.
	shape string
}

var variantMarks = strings.NewReplacer("Optional", "", "Args", "", "Dict", "", "[", "", "]", "")

// annotation reads an annotation, or finds it among those read in this module.
func (r *Reader) annotation(tokens pytoken.Tokens) annotation {
	if len(tokens) == 0 {
		return annotation{}
	}
	r.scratch = r.scratch[:0]
	for i := range tokens {
		r.scratch = append(append(r.scratch, tokens[i].Text...), 0) // no source holds a NUL, so tokens cannot run together
	}
	if known, ok := r.annotations[string(r.scratch)]; ok {
		return known
	}
	key := string(r.scratch)
	var a annotation
	a.typ = r.unwrap(tokens, &a, 0)
	a.shape = variantMarks.Replace(a.typ.String())
	text := strings.ReplaceAll(key, "\x00", "")
	a.itemsTakeOutputs = strings.Contains(text, "Sequence[pulumi.Input[") || strings.Contains(text, "str,pulumi.Input[")
	r.annotations[key] = a
	return a
}

// unwrap reads a type, and records its outer wrappers in a.
func (r *Reader) unwrap(tokens pytoken.Tokens, a *annotation, depth int) *api.Type {
	if depth > maxTypeDepth || len(tokens) == 0 {
		return &api.Type{Name: tokens.String()}
	}
	if len(tokens) == 1 && tokens[0].Kind == pytoken.String {
		return r.forwardReference(tokens[0].Inner(), a, depth)
	}
	if _, _, isUnion := tokens.Cut("|"); isUnion {
		return withoutNone(union(r.typeList(tokens, "|", depth)), a)
	}
	end := dottedEnd(tokens, 0)
	if end == len(tokens) {
		return r.named(tokens.String())
	}
	if end == 0 || !tokens.Is(end, "[") || tokens.After(end) != len(tokens) {
		return &api.Type{Name: tokens.String()}
	}
	name, inside := plainName(tokens[:end].String()), tokens.Inside(end)
	switch name {
	case "Optional", "NotRequired":
		a.optionals++
		return r.unwrap(inside, a, depth+1)
	case "pulumi.Input", "pulumi.Output", "Input", "Output":
		a.takesOutput = true
		return r.unwrap(inside, a, depth+1)
	case "pulumi.InputType":
		return r.unwrap(inside, a, depth+1)
	case api.Union:
		return withoutNone(union(r.typeList(inside, ",", depth)), a)
	case "Literal":
		if base := literalType(inside); base != "" && r.file.Generated {
			a.literal = expression(inside)
			return &api.Type{Name: base}
		}
		var values []*api.Type
		for value := range inside.Split(",") {
			values = append(values, &api.Type{Name: "Literal[" + expression(value) + "]"})
		}
		return union(values)
	}
	return &api.Type{Name: name, Args: r.typeList(inside, ",", depth)}
}

func (r *Reader) forwardReference(text string, a *annotation, depth int) *api.Type {
	r.intern(&text) // the type outlives the file
	if !strings.ContainsAny(text, "[|") {
		return r.named(text)
	}
	var scanner pytoken.Scanner
	scanner.Reset(text)
	head, _ := scanner.Next().Parts()
	if len(head) == 0 {
		return &api.Type{Name: text}
	}
	return r.unwrap(head, a, depth+1)
}

func (r *Reader) typeList(tokens pytoken.Tokens, separator string, depth int) []*api.Type {
	var types []*api.Type
	for part := range tokens.Split(separator) {
		var a annotation
		t := r.unwrap(part, &a, depth+1)
		if a.optionals > 0 {
			t = union([]*api.Type{t, noneType})
		}
		types = append(types, t)
	}
	return types
}

func withoutNone(t *api.Type, a *annotation) *api.Type {
	last := len(t.Args) - 1
	if t.Name != api.Union || last < 1 || t.Args[last].Name != api.None {
		return t
	}
	a.optionals++
	return union(t.Args[:last])
}

// literalType returns the type of a constant, which older generators write in place of Literal[...].
func literalType(value pytoken.Tokens) string {
	if value.Is(0, "-") {
		value = value[1:]
	}
	switch {
	case len(value) != 1:
		return ""
	case value[0].Kind == pytoken.String:
		return "str"
	case value[0].Kind == pytoken.Number:
		return "int"
	}
	return "bool"
}

func plainName(name string) string {
	for _, prefix := range [...]string{"_builtins.", "builtins.", "typing.", "collections.abc."} {
		name = strings.TrimPrefix(name, prefix)
	}
	switch name {
	case "List", "Dict", "Set", "Tuple":
		return strings.ToLower(name)
	}
	return name
}

// named resolves the ways in which generated code names a type of its own package.
func (r *Reader) named(name string) *api.Type {
	name = plainName(name)
	switch name {
	case "str", "int", "float", "bool", "list", "dict", "bytes", api.Any, api.None:
		return &api.Type{Name: name}
	}
	qualifier, class := api.Split(name)
	var ref string
	switch first, _, _ := strings.Cut(qualifier, "."); {
	case class == name, first == outputsModule, first != "" && first[0] >= 'A' && first[0] <= 'Z':
		return &api.Type{Name: name, Ref: api.Join(r.module, name)}
	case first == "_root_inputs", first == "_root_enums":
		ref = class
	case first == "_root_outputs":
		ref = api.Join(outputsModule, class)
	case first == "pulumi", !r.file.Generated, first != "" && first[0] != '_' && strings.Contains(first, "_"):
		return &api.Type{Name: name}
	case api.Normalize(qualifier) == api.Normalize(class):
		ref = api.Join(r.module, class)
	default:
		ref = strings.TrimPrefix(name, "_")
	}
	if strings.HasSuffix(qualifier, outputsModule) {
		class = api.Join(outputsModule, class)
	}
	return &api.Type{Name: class, Ref: ref}
}

// dottedEnd returns the index after the dotted name at start, or start if there is none.
func dottedEnd(tokens pytoken.Tokens, start int) int {
	if !tokens.IsKind(start, pytoken.Name) {
		return start
	}
	end := start + 1
	for tokens.Is(end, ".") && tokens.IsKind(end+1, pytoken.Name) {
		end += 2
	}
	return end
}

// expression spells a value the same whichever quotes and outer parentheses it has.
func expression(tokens pytoken.Tokens) string {
	for tokens.Is(0, "(") && tokens.After(0) == len(tokens) && len(tokens) > 2 {
		tokens = tokens.Inside(0)
	}
	requoted := make(pytoken.Tokens, len(tokens))
	for i, token := range tokens {
		if token.IsPlainString() {
			token.Text = plainString(token.Inner())
		} else if token.Kind == pytoken.Number {
			token.Text = plainNumber(token.Text)
		}
		requoted[i] = token
	}
	return strings.ReplaceAll(requoted.String(), "_utilities.", "")
}
