package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

func (p *pass) call(e *pysyntax.Call) Values {
	method, isMethod := e.Func.(*pysyntax.Attribute)
	if !isMethod {
		callees := p.eval(e.Func)
		return p.callAll(callees, p.arguments(e, callees), e)
	}
	var builtIn, others Values
	for _, owner := range p.eval(method.Value) {
		if hasBuiltInMethod(owner, method.Attr.Name) {
			builtIn = append(builtIn, owner)
		} else {
			others = append(others, owner)
		}
	}
	callees := p.attribute(others, p.accessOf(method))
	args := p.arguments(e, callees)
	results := p.callAll(callees, args, e)
	if len(builtIn) > 0 {
		results = p.union(results, p.builtInMethod(builtIn, method, args, e))
	}
	return results
}

func (p *pass) arguments(e *pysyntax.Call, callees Values) *Arguments {
	args, tokens := &Arguments{Site: p.site(e.Span)}, len(p.trace.Tokens)
	for _, arg := range e.Args {
		if star, isStar := arg.(*pysyntax.Starred); isStar {
			args.Starred = append(args.Starred, Argument{Site: p.site(star.Span), Node: star.Value, Values: p.eval(star.Value)})
		} else {
			args.Positional = append(args.Positional, Argument{Site: p.site(pysyntax.SpanOf(arg)), Node: arg, Values: p.eval(arg)})
		}
	}
	args.Keywords = make([]Argument, 0, len(e.Keywords))
	for _, keyword := range e.Keywords {
		if keyword.Name.Name == "" {
			args.Spread = append(args.Spread, Argument{Site: p.site(keyword.Span), Node: keyword.Value, Values: p.eval(keyword.Value)})
		} else {
			args.Keywords = append(args.Keywords, Argument{Name: keyword.Name.Name, Site: p.site(keyword.Name.Span), Node: keyword.Value, Values: p.eval(keyword.Value)})
		}
	}
	if callees.has(outside("pulumi.Alias")) { // An alias is where an old token belongs.
		p.trace.Tokens = p.trace.Tokens[:tokens]
	}
	return args
}

// all returns the values of every argument.
func (a *Arguments) all() Values {
	var values Values
	for _, argument := range slices.Concat(a.Positional, a.Keywords, a.Starred, a.Spread) {
		values = append(values, argument.Values...)
	}
	return values
}

// at returns the values of a positional argument, or nil.
func (a *Arguments) at(position int) Values {
	if position >= len(a.Positional) {
		return nil
	}
	return a.Positional[position].Values
}

// named returns the values of a keyword argument, or nil.
func (a *Arguments) named(name string) Values {
	for _, keyword := range a.Keywords {
		if keyword.Name == name {
			return keyword.Values
		}
	}
	return nil
}

// callWith makes a call that the source does not spell out, such as that of a callback.
func (p *pass) callWith(callees Values, at pysyntax.Node, positional ...Values) Values {
	args := &Arguments{Site: p.site(pysyntax.SpanOf(at))}
	for _, values := range positional {
		args.Positional = append(args.Positional, Argument{Site: args.Site, Node: at, Values: values})
	}
	return p.callAll(callees, args, at)
}

func (p *pass) callAll(callees Values, args *Arguments, at pysyntax.Node) Values {
	if p.depth > maxCallDepth {
		p.escape(args.all(), at)
		return unknown
	}
	p.depth++
	var results Values
	ambiguous := len(callees.without(None)) > 1
	for _, callee := range callees {
		results = p.union(results, p.callOne(callee, args, at, ambiguous))
	}
	p.depth--
	return results
}

// maxCallDepth ends calls that lead to themselves, as of an object whose __call__ is that object.
const maxCallDepth = 3

func (p *pass) callOne(callee Value, args *Arguments, at pysyntax.Node, ambiguous bool) Values {
	switch c := callee.(type) {
	case *function:
		return p.callFunction(c, nil, args, at)
	case boundMethod:
		return p.callFunction(c.function, c.self, args, at)
	case *class:
		return p.construct(c, args, at)
	case instance:
		return p.callAll(p.method(c, "__call__"), args, at)
	case *partial:
		return p.callAll(p.read(&c.callees), p.withPartial(c, args), at)
	case outside:
		return p.callLibrary(c, args, at)
	case sdkName:
		if c.def == nil {
			return unknown
		}
		p.trace.Calls = append(p.trace.Calls, Call{Arguments: args, Def: c.def, Form: c.form, Ambiguous: ambiguous})
		return Values{objectOf(c)}
	case sdkMethod:
		own := *args
		call := Call{Arguments: &own, Def: c.def, Form: api.Itself, Lookup: c.name != "__init__", Ambiguous: ambiguous}
		if c.name != "get" && len(args.Positional) > 0 { // __init__ gets self first, and exists has no name
			own.Positional = args.Positional[1:]
		}
		p.trace.Calls = append(p.trace.Calls, call)
		return Values{Object{c.def, api.Itself}}
	case Scalar:
		return nil
	}
	p.escape(args.all(), at)
	return unknown
}
