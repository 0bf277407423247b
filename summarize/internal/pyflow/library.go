package pyflow

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// This file holds what is known of Python's and Pulumi's own functions.

func (o outside) member(name string) outside {
	// A loop such as x = x.parent would otherwise make new names for ever.
	if strings.Count(string(o), ".") >= 4 {
		return o
	}
	return outside(strings.Replace(string(o)+"."+name, "pulumi.output.", "pulumi.", 1))
}

// partial is a functools.partial.
type partial struct {
	node       pysyntax.Node
	callees    cell
	positional *Container
	keywords   *Container
}

func (p *pass) withPartial(bound *partial, args *Arguments) *Arguments {
	all := *args
	all.Positional = nil
	for i := range bound.positional.elements {
		all.Positional = append(all.Positional, Argument{Site: bound.positional.Site, Node: bound.node, Values: p.read(&bound.positional.elements[i])})
	}
	all.Positional = append(all.Positional, args.Positional...)
	all.Spread = append(slices.Clip(args.Spread), Argument{Site: args.Site, Node: bound.node, Values: Values{bound.keywords}})
	return &all
}

func (p *pass) callLibrary(name outside, args *Arguments, at pysyntax.Node) Values {
	first := args.at(0)
	switch name {
	case "super":
		for s := p.scope; s != nil; s = s.parent {
			if s.class != nil {
				return Values{super{s.class}}
			}
		}
		return nil
	case "getattr", "hasattr":
		return p.getattr(args, at, name == "hasattr" || len(args.Positional) > 2)
	case "setattr":
		if attribute, isText := onlyText(args.at(1)); isText {
			p.setAttribute(first, Argument{Name: attribute.Node.Value(), Site: attribute.Site(), Values: args.at(2)}, at)
			return nil
		}
	case "importlib.import_module", "__import__":
		return p.importByName(first, at)
	case "functools.partial":
		return p.makePartial(args, at)

	case "pulumi.Output.from_input", "pulumi.Output.secret", "pulumi.Output.unsecret":
		return first
	case "typing.cast":
		return p.union(args.at(1).without(Unknown{}), orUnknown(p.instancesOf(first)))
	case "copy.copy", "copy.deepcopy":
		return p.copyOf(first, at)
	case "dataclasses.field":
		return p.union(args.named("default"), p.callWith(args.named("default_factory"), at))
	case "pulumi.Output.all", "asyncio.gather":
		return p.gather(args, at)
	case "dict", "collections.OrderedDict", "pulumi.ResourceOptions", "pulumi.ResourceOptions.merge":
		mapping := p.container(at, nil, true)
		p.merge(mapping, args, at)
		return Values{mapping}
	case "collections.defaultdict":
		mapping := p.container(at, nil, true)
		p.write(&mapping.rest, p.callWith(first, at), at)
		return Values{mapping}
	case "pulumi.Config":
		namespace, isText := onlyText(p.union(first, args.named("name")))
		if !isText {
			return Values{stackConfig("")}
		}
		return Values{stackConfig(namespace.Node.Value())}

	case "list", "tuple", "set", "frozenset", "sorted", "reversed", "iter":
		elements := p.iterate(first, at)
		p.callWith(args.named("key"), at, elements)
		return p.sequenceOf(at, elements)
	case "next", "min", "max":
		elements := p.iterate(first, at)
		p.callWith(args.named("key"), at, elements)
		return p.union(elements, args.at(1))
	case "filter":
		elements := p.iterate(args.at(1), at)
		p.callWith(first, at, elements)
		return p.sequenceOf(at, elements)
	case "map":
		return p.sequenceOf(at, p.callWith(first, at, p.iterateEach(args.Positional[min(1, len(args.Positional)):])...))
	case "enumerate":
		return p.sequenceOf(at, Values{p.tupleOf(at, Values{Int}, p.iterate(first, at))})
	case "zip", "itertools.product":
		return p.sequenceOf(at, Values{p.tupleOf(at, p.iterateEach(args.Positional)...)})
	case "itertools.chain":
		return p.sequenceOf(at, slices.Concat(p.iterateEach(args.Positional)...))
	case "range":
		return p.sequenceOf(at, Values{Int})
	case "len":
		return Values{Int}
	case "isinstance", "issubclass", "callable", "any", "all":
		return Values{Bool}
	}
	if result, isHarmless := harmlessResult(name); isHarmless {
		p.show(args.all(), at)
		return Values{result}
	}
	p.escape(args.all(), at)
	if name.isOfAnotherSDK() {
		return foreign
	}
	return unknown
}

func (o outside) isOfAnotherSDK() bool {
	return strings.HasPrefix(string(o), "pulumi_") || strings.HasPrefix(string(o), "pulumiverse_")
}

// harmlessResult returns the result of a function that neither keeps its arguments nor reads their attributes by name.
func harmlessResult(name outside) (Value, bool) {
	switch name {
	case "str", "int", "float", "bool":
		return Scalar(name), true
	case "repr", "format", "json.dumps", "pulumi.Output.concat", "pulumi.Output.format", "pulumi.Output.json_dumps", "pulumi.get_stack", "pulumi.get_project":
		return Str, true
	}
	top, _, _ := strings.Cut(string(name), ".")
	return Unknown{}, slices.Contains([]string{"print", "pulumi", "json", "logging", "typing"}, top) || strings.HasSuffix(top, "Error") || top == "Exception"
}

func (p *pass) iterateEach(iterables []Argument) []Values {
	elements := make([]Values, len(iterables))
	for i, iterable := range iterables {
		elements[i] = p.iterate(iterable.Values, iterable.Node)
	}
	return elements
}

// gather does Output.all, which gives a list for positional arguments and a dict for keywords.
func (p *pass) gather(args *Arguments, at pysyntax.Node) Values {
	if len(args.Keywords)+len(args.Spread) > 0 {
		mapping := p.container(at, nil, true)
		p.fill(mapping, args, at)
		return Values{mapping}
	}
	sequence := p.tupleOf(at, valuesOf(args.Positional)...)
	p.write(&sequence.rest, slices.Concat(p.iterateEach(args.Starred)...), at)
	return Values{sequence}
}

func (p *pass) getattr(args *Arguments, at pysyntax.Node, guarded bool) Values {
	values := args.at(2)
	for _, name := range args.at(1) {
		text, isText := name.(Text)
		if !isText {
			p.escape(args.at(0), at)
			values = p.union(values, unknown)
			continue
		}
		taken := access{name: text.Node.Value(), span: args.Positional[1].Site.Span, at: at, fixed: pysyntax.Expr(text.Node) != args.Positional[1].Node}
		p.whileGuarded(guarded, func() { values = p.union(values, p.attribute(args.at(0), taken)) })
	}
	return values
}

func (p *pass) importByName(names Values, at pysyntax.Node) Values {
	if text, isText := onlyText(names); isText && pysyntax.IsIdentifier(strings.ReplaceAll(text.Node.Value(), ".", "_")) && text.Node.Value()[0] != '.' {
		top, below, _ := strings.Cut(text.Node.Value(), ".")
		if p.follower.sdk.IsPackage(top) {
			return p.nameInSDK(below, &noImport, access{span: pysyntax.SpanOf(at)})
		}
		return p.findModules(0, text.Node.Value())
	}
	return unknown
}

func (p *pass) makePartial(args *Arguments, at pysyntax.Node) Values {
	if len(args.Positional) == 0 || len(args.Starred) > 0 {
		p.escape(args.all(), at)
		return unknown
	}
	bound := once(p, at, "partial", func() *partial { return &partial{node: at} })
	bound.positional = p.tupleOf(at, valuesOf(args.Positional[1:])...)
	bound.keywords = p.container(at, nil, true)
	p.fill(bound.keywords, args, at)
	p.write(&bound.callees, args.at(0), at)
	return Values{bound}
}
