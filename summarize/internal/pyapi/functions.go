package pyapi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

const (
	outputSuffix = "_output"
	// returnValue names the output of a function that returns something other than an object.
	returnValue = "return"
)

// generatedFunction reads a function that invokes the provider, or its _output variant.
func (r *Reader) generatedFunction(statement pytoken.Tokens, marks decorators) bool {
	f, ok := r.generatedMethod(statement)
	if !ok || !marks.outputVariant && !mentions(f.body, "__args__") {
		return false
	}
	defer r.endFunction(len(r.forwarding), f, marks, strconv.FormatBool(marks.outputVariant))
	if name, isVariant := strings.CutSuffix(f.name, outputSuffix); isVariant && r.functions[name] != nil {
		r.def = r.functions[name]
		r.signature(f)
	} else {
		r.def = r.newDef(api.Function, f.name, f.statement)
		r.functions[r.def.Name] = r.def
		r.add(r.def)
		inputs := r.signature(f)
		for i := range inputs {
			inputs[i].Need, inputs[i].Plain = api.Unknown, false
			r.def.Positional = append(r.def.Positional, inputs[i].Name)
		}
		r.def.Inputs = sorted(inputs)
		r.result(f, "")
	}
	if r.annotation(f.returns).takesOutput {
		r.readNeeds(f)
	}
	r.body(f.body, invokeSpellings)
	return true
}

// readNeeds finds the required inputs in a function's _output form. Every parameter is
// Optional there, and those that the schema calls optional are so twice.
func (r *Reader) readNeeds(f function) {
	for _, p := range r.parameters(f) {
		if input := r.def.Input(p.name); input != nil {
			input.Need = need(r.annotation(p.annotation).optionals > 1 || input.Default != "")
		}
	}
}

// method reads a resource's method that calls the provider.
func (r *Reader) method(resource *api.Def, f function) {
	r.def = r.newDef(api.Method, api.Join(resource.Name, f.name), f.statement)
	r.owner = r.def.Name
	r.add(r.def)
	r.def.Inputs = sorted(r.signature(f))
	r.result(f, resource.Name)
	r.body(f.body, invokeSpellings)
}

// result gives the function being read the outputs of its result class, which is nested in scope.
func (r *Reader) result(f function, scope string) {
	returns := r.annotation(f.returns).typ
	var names []string
	if returns != nil {
		names = append(names, returns.Name, api.Join(scope, returns.Name), strings.TrimPrefix(returns.Name, "Awaitable"))
	}
	if at := slices.IndexFunc(f.body, func(t pytoken.Token) bool { return t.Text == "typ" }); at >= 0 && f.body.Is(at+1, "=") {
		names = append(names, f.body[at+2:dottedEnd(f.body, at+2)].String())
	}
	if class := r.takeHelper(names...); class != nil {
		r.def.Outputs, r.def.ResultClass = class.Outputs, class.Name
		r.record("result", class.Name)
	} else if returns != nil && returns.Name != api.None && returns.String() != "Awaitable[None]" {
		r.def.Outputs = []api.Member{{Name: returnValue, Type: returns, Need: api.Required}}
	}
}

func mentions(tokens pytoken.Tokens, name string) bool {
	return slices.ContainsFunc(tokens, func(t pytoken.Token) bool { return t.Text == name })
}
