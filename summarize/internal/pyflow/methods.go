package pyflow

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// hasBuiltInMethod reports whether Python or Pulumi, and neither the program nor the SDK, define that method.
func hasBuiltInMethod(owner Value, name string) bool {
	switch o := owner.(type) {
	case *Container, Scalar, Text, Property, stackConfig:
		return true
	case Object:
		return o.Def.Kind != api.Resource && !o.Def.HandWritten || name == "apply"
	case Unknown, Foreign:
		return name == "apply"
	case instance:
		return name == "register_outputs"
	}
	return false
}

func (p *pass) builtInMethod(owners Values, method *pysyntax.Attribute, args *Arguments, at *pysyntax.Call) Values {
	name := method.Attr.Name
	switch name {
	case "apply":
		return p.callWith(p.union(args.at(0), args.named("func")), at, owners.without(None))
	case "future":
		return owners
	case "register_outputs":
		p.show(args.all(), at)
		return nil
	}
	var results, keyed Values
	for _, owner := range owners {
		switch o := owner.(type) {
		case stackConfig:
			results = p.union(results, p.setting(o, name, args))
		case *Container:
			results = p.union(results, p.containerMethod(o, name, args, at))
		case Property, Object:
			keyed = append(keyed, o)
		case Scalar, Text:
			p.show(args.all(), at)
			if o != Value(None) {
				results = p.union(results, p.stringMethod(name, at))
			}
		}
	}
	if len(keyed) > 0 {
		results = p.union(results, p.sdkDictMethod(keyed, method, args, at))
	}
	return results
}

func (p *pass) stringMethod(name string, at pysyntax.Node) Values {
	switch {
	case strings.Contains(name, "split"), strings.Contains(name, "partition"):
		return p.sequenceOf(at, someText)
	case slices.Contains([]string{"format", "join", "lower", "upper", "replace", "strip", "lstrip", "rstrip", "title", "removeprefix", "removesuffix"}, name):
		return someText
	}
	return unknown
}

// setting handles config.get("key") and its relatives.
func (p *pass) setting(config stackConfig, method string, args *Arguments) Values {
	if key, isText := onlyText(p.union(args.at(0), args.named("key"))); isText && config != "" {
		p.trace.Settings = append(p.trace.Settings, Setting{Site: key.Site(), Namespace: string(config), Key: key.Node.Value()})
	}
	for _, scalar := range []Scalar{Int, Float, Bool} {
		if strings.HasSuffix(method, string(scalar)) {
			return Values{scalar}
		}
	}
	if strings.HasSuffix(method, "object") {
		return unknown
	}
	return someText
}

// sdkDictMethod handles the methods of dict, which the SDK's maps and nested outputs have.
func (p *pass) sdkDictMethod(owners Values, method *pysyntax.Attribute, args *Arguments, at *pysyntax.Call) Values {
	if method.Attr.Name == "get" && len(args.Positional) > 0 {
		return p.union(p.item(owners, args.Positional[0].Node, args.at(0), at), args.at(1))
	}
	var results Values
	for _, owner := range owners {
		property, isProperty := owner.(Property)
		switch name := method.Attr.Name; {
		case isProperty && property.Type.Name == api.Mapping && name == "values":
			results = p.union(results, p.sequenceOf(at, p.elementOf(property, at)))
		case isProperty && property.Type.Name == api.Mapping && name == "items":
			results = p.union(results, p.sequenceOf(at, Values{p.tupleOf(at, someText, p.elementOf(property, at))}))
		case isProperty && property.Type.Name == string(Str):
			p.recordStep(property, AsObject, method.Attr.Span, nil)
			results = p.union(results, p.stringMethod(name, at))
		case isProperty && slices.ContainsFunc(p.objectsIn(property.Type), func(o Object) bool { return o.Def.Kind == api.Resource }):
			results = p.union(results, p.callAll(p.attribute(Values{owner}, p.accessOf(method)), args, at))
		default:
			p.escape(Values{owner}, at)
			results = p.union(results, unknown)
		}
	}
	return results
}

func (p *pass) containerMethod(c *Container, name string, args *Arguments, at *pysyntax.Call) Values {
	switch name {
	case "append", "add", "insert", "appendleft":
		p.write(&c.rest, args.at(max(len(args.Positional)-1, 0)), at)
		return nil
	case "extend", "update":
		p.merge(c, args, at)
		return nil
	case "merge": // of ResourceOptions
		merged := p.container(at, nil, true)
		p.extend(merged, Values{c}, at.Func)
		p.merge(merged, args, at)
		return Values{merged}
	case "copy":
		return p.copyOf(Values{c}, at)
	case "keys":
		return p.sequenceOf(at, p.iterate(Values{c}, at))
	case "values":
		return p.sequenceOf(at, p.allValues(c))
	case "items":
		return p.sequenceOf(at, Values{p.tupleOf(at, someText, p.allValues(c))})
	case "sort":
		return p.callWith(args.named("key"), at, p.allValues(c))
	case "get", "pop", "setdefault":
		if !c.Mapping || len(args.Positional) == 0 {
			return p.allValues(c)
		}
		if name == "setdefault" && len(args.Positional) > 1 {
			p.setKey(c, args.Positional[0].Node, args.at(0), args.Positional[1])
		}
		if name == "pop" {
			p.removeKey(Values{c}, args.at(0))
		}
		return p.union(p.lookUp(c, args.at(0)), args.at(1))
	case "count", "index", "remove", "discard", "clear", "reverse":
		return Values{Int}
	}
	p.escape(p.union(Values{c}, args.all()), at)
	return unknown
}

// merge does container.update(other, key=value).
func (p *pass) merge(c *Container, args *Arguments, at pysyntax.Node) {
	for _, other := range args.Positional {
		p.extend(c, other.Values, other.Node)
	}
	p.fill(c, args, at)
}

// copyOf returns copies of containers, so that a key which is added later stays out of the original.
func (p *pass) copyOf(originals Values, at pysyntax.Node) Values {
	var copies, mappings Values
	for _, original := range originals {
		if container, isContainer := original.(*Container); isContainer && container.Mapping {
			mappings = append(mappings, container)
		} else {
			copies = append(copies, original)
		}
	}
	if len(mappings) == 0 {
		return copies
	}
	copied := p.container(at, nil, true)
	p.extend(copied, mappings, at)
	return append(copies, copied)
}
