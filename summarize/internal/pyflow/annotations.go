package pyflow

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// typeHint is a subscripted type such as Optional[X], with the values that are of that type.
type typeHint struct{ instances cell }

// typeShape says what a generic type makes of its arguments.
type typeShape uint8

const (
	notAType typeShape = iota
	anyOfArguments
	firstArgument
	sequenceOfFirst
	mappingToLast
	tupleOfArguments
	classOfFirst
	opaqueType
)

func (o outside) typeShape() typeShape {
	from, last := api.Split(string(o))
	if !slices.Contains([]string{"", "typing", "collections", "collections.abc", "pulumi"}, from) {
		return notAType
	}
	switch strings.ToLower(last) {
	case "optional", "union":
		return anyOfArguments
	case "input", "output", "inputtype", "annotated", "final", "classvar", "required", "notrequired", "readonly", "awaitable":
		return firstArgument
	case "list", "set", "frozenset", "sequence", "mutablesequence", "iterable", "iterator", "collection", "generator", "deque":
		return sequenceOfFirst
	case "dict", "mapping", "mutablemapping", "defaultdict", "ordereddict":
		return mappingToLast
	case "tuple":
		return tupleOfArguments
	case "type":
		return classOfFirst
	case "literal", "callable":
		return opaqueType
	}
	return notAType
}

// annotation returns the values that an annotation admits, as far as they matter here.
func (p *pass) annotation(expr pysyntax.Expr) (instances Values) {
	if expr != nil {
		p.whileDormant(p.scope.module().lazyAnnotations, func() { instances = p.instancesOf(p.eval(expr)) })
	}
	return instances
}

func (p *pass) instancesOf(types Values) Values {
	var instances Values
	for _, t := range types {
		var more Values
		switch t := t.(type) {
		case *class:
			more = Values{instance{t}}
		case sdkName:
			if t.def != nil {
				more = Values{objectOf(t)}
			}
		case *typeHint:
			more = p.read(&t.instances)
		case Text:
			more = p.quotedType(t)
		case outside:
			if slices.Contains([]Scalar{Str, Int, Float, Bool}, Scalar(t)) {
				more = Values{Scalar(t)}
			} else if t.isOfAnotherSDK() {
				more = foreign
			}
		}
		instances = p.union(instances, more)
	}
	return instances
}

// quotation is a string literal that holds an annotation.
type quotation struct {
	literal pysyntax.Span
	// exact is set if the literal's source is its value, which then starts at shift.
	exact bool
	shift int
}

func (q *quotation) place(span pysyntax.Span) pysyntax.Span {
	if !q.exact {
		return q.literal
	}
	return pysyntax.Span{Start: span.Start + q.shift, End: span.End + q.shift}
}

func (p *pass) quotedType(text Text) (instances Values) {
	if text.File != p.unit.file || p.quoted != nil {
		return nil
	}
	value, span := text.Node.Value(), text.Node.Span
	expr := once(p, text.Node, nil, func() *pysyntax.Expr {
		// A string that is no expression is a remark, and admits nothing.
		expr, _ := pysyntax.ParseExpr(value)
		return &expr
	})
	source := text.File.Tree.Text(span)
	p.quoted = &quotation{literal: span, exact: source[1:len(source)-1] == value, shift: span.Start + 1}
	p.whileDormant(true, func() { instances = p.instancesOf(p.eval(*expr)) })
	p.quoted = nil
	// A class that is defined further down is known only once the module has been gone through.
	if len(instances) == 0 && p.unit.function == nil {
		once(p, text.Node, "again", func() bool {
			p.follower.enqueue(p.unit)
			return true
		})
	}
	return instances
}

func (p *pass) genericType(generic outside, e *pysyntax.Subscript) Values {
	exprs := []pysyntax.Expr{e.Index}
	if tuple, isTuple := e.Index.(*pysyntax.Tuple); isTuple && len(tuple.Elts) > 0 {
		exprs = tuple.Elts
	}
	shape := generic.typeShape()
	types, arguments := make([]Values, len(exprs)), make([]Values, len(exprs))
	for i, expr := range exprs {
		types[i] = p.eval(expr)
		if shape != opaqueType && (shape != firstArgument || i == 0) {
			arguments[i] = p.instancesOf(types[i])
		}
	}
	var instances Values
	declare := func(container *Container, rest Values) {
		container.Declared, container.Open = true, container.Mapping
		p.write(&container.rest, rest, e)
		instances = Values{container}
	}
	switch last := len(exprs) - 1; {
	case shape == anyOfArguments || shape == firstArgument:
		instances = slices.Concat(arguments...)
	case shape == sequenceOfFirst || shape == tupleOfArguments && types[last].has(Unknown{}): // tuple[X, ...]
		declare(p.container(e, nil, false), arguments[0])
	case shape == mappingToLast:
		declare(p.container(e, nil, true), arguments[last])
	case shape == tupleOfArguments:
		declare(p.tupleOf(e, arguments...), nil)
	case shape == classOfFirst:
		instances = types[0]
	}
	hint := once(p, e, "hint", func() *typeHint { return &typeHint{} })
	p.write(&hint.instances, instances, e)
	return Values{hint}
}

// asDeclared joins the values that arrive somewhere with those that its annotation admits.
func (p *pass) asDeclared(values, declared Values, at pysyntax.Node) Values {
	trustsAnnotation := len(declared) > 0
	for _, value := range declared {
		_, isContainer := value.(*Container)
		object, isObject := value.(Object)
		isDict := isObject && object.Form == api.DictVariant
		if isDict && at != nil {
			p.trace.Fills = append(p.trace.Fills, Fill{Def: object.Def, Argument: Argument{Site: p.site(pysyntax.SpanOf(at)), Values: values}})
		}
		// No annotation checks which keys a dict has, so an unknown one stays unknown.
		trustsAnnotation = trustsAnnotation && !isContainer && !isDict
	}
	if trustsAnnotation {
		values = values.without(Unknown{})
	}
	return p.union(values, declared)
}
