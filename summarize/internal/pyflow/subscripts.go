package pyflow

import (
	"strconv"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

func (p *pass) subscript(e *pysyntax.Subscript) Values {
	owners := p.eval(e.Value)
	if len(owners) == 1 {
		if generic, isOutside := owners[0].(outside); isOutside && generic.typeShape() != notAType {
			return p.genericType(generic, e)
		}
	}
	keys := p.eval(e.Index)
	if _, isSlice := e.Index.(*pysyntax.Slice); isSlice {
		return p.sequenceOf(e, p.iterate(owners, e))
	}
	if constant, isConstant := e.Index.(*pysyntax.Constant); isConstant {
		if position, err := strconv.Atoi(constant.Text); err == nil {
			return p.elementAt(owners, position, e)
		}
	}
	return p.item(owners, e.Index, keys, e)
}

// item does owner[key] or owner.get(key).
func (p *pass) item(owners Values, keyNode pysyntax.Expr, keys Values, at pysyntax.Node) Values {
	var values, objects Values
	text, isText := onlyText(keys)
	for _, owner := range owners {
		switch o := owner.(type) {
		case *Container:
			if o.Mapping {
				values = p.union(values, p.lookUp(o, keys))
			} else {
				values = p.union(values, p.allValues(o))
			}
		case Property:
			if isText && o.Type.Name != api.Mapping {
				objects = append(objects, o)
			} else {
				values = p.union(values, p.elementOf(o, at))
			}
		case instance:
			if method := p.method(o, "__getitem__"); len(method) > 0 {
				values = p.union(values, p.callWith(method, at, keys))
			} else { // a TypedDict
				objects = append(objects, o)
			}
		case Object, Unknown, sdkName: // an sdkName here is an enum, indexed by its names
			objects = append(objects, o)
		case *class: // Generic[T]
			values = p.union(values, Values{o})
		case Foreign:
			values = p.union(values, foreign)
		case Text:
			values = p.union(values, someText)
		case Scalar:
			if o == Str {
				values = p.union(values, someText)
			}
		default:
			values = p.union(values, unknown)
		}
	}
	switch {
	case len(objects) == 0 || len(keys) == 0:
		return values
	case isText:
		isLiteral := pysyntax.Expr(text.Node) == keyNode
		return p.union(values, p.attribute(objects, access{name: text.Node.Value(), span: pysyntax.SpanOf(keyNode), at: at, fixed: !isLiteral || p.echoed || len(objects) < len(owners)}))
	}
	p.escape(objects, at)
	return p.union(values, unknown)
}

// elementAt does sequence[position].
func (p *pass) elementAt(owners Values, position int, at pysyntax.Node) Values {
	var values Values
	for _, owner := range owners {
		container, isContainer := owner.(*Container)
		switch {
		case isContainer && position < len(container.elements):
			values = p.union(values, p.union(p.read(&container.elements[position]), p.read(&container.rest)))
		case isContainer:
			values = p.union(values, p.allValues(container))
		default:
			values = p.union(values, p.iterate(Values{owner}, at))
		}
	}
	return values
}

// iterate returns what a loop over the values gives.
func (p *pass) iterate(iterables Values, at pysyntax.Node) Values {
	var values Values
	for _, iterable := range iterables {
		var elements Values
		switch it := iterable.(type) {
		case *Container:
			elements = p.allValues(it)
			if it.Mapping {
				elements = someText
			}
		case Property:
			elements = p.elementOf(it, at)
			if it.Type.Name == api.Mapping {
				elements = someText
			}
		case instance:
			if method := p.method(it, "__iter__"); len(method) > 0 {
				for container := range p.callWith(method, at).Containers {
					elements = p.union(elements, p.allValues(container))
				}
			} else { // a NamedTuple
				p.escape(Values{it}, at)
				elements = unknown
			}
		case Foreign:
			elements = foreign
		case Scalar, Text:
		default:
			elements = unknown
		}
		values = p.union(values, elements)
	}
	return values
}

// elementOf returns an element of a property that is a list or a map. A single value counts as its
// own element, because the program may already be written for a side on which it is a list.
func (p *pass) elementOf(property Property, at pysyntax.Node) Values {
	if property.Type.Name != api.Mapping {
		p.recordStep(property, AsSequence, pysyntax.SpanOf(at), at)
	}
	var values Values
	for _, choice := range property.Type.Choices() {
		values = p.union(values, Values{Property{Type: choice.Element()}})
	}
	return values
}

// setItem does owner[key] = value.
func (p *pass) setItem(owners Values, keyNode pysyntax.Expr, keys Values, value Argument) {
	text, isText := onlyText(keys)
	for _, owner := range owners {
		container, isContainer := owner.(*Container)
		object, isObject := owner.(Object)
		switch {
		case isContainer && container.Mapping:
			p.setKey(container, keyNode, keys, value)
		case isContainer:
			p.write(&container.rest, value.Values, keyNode)
		case isObject && isText && object.Form == api.DictVariant:
			value.Name, value.Site = text.Node.Value(), p.site(pysyntax.SpanOf(keyNode))
			p.trace.Fills = append(p.trace.Fills, Fill{Def: object.Def, Argument: value})
		case owner != Value(None):
			p.escape(value.Values, keyNode)
		}
	}
}
