package pyflow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// eval returns the values that an expression can have, and adds what it does with the SDK to the trace.
func (p *pass) eval(expr pysyntax.Expr) Values {
	p.follower.workLeft--
	switch e := expr.(type) {
	case nil:
		return nil
	case *pysyntax.Name:
		return p.name(e)
	case *pysyntax.Attribute:
		return p.attribute(p.eval(e.Value), p.accessOf(e))
	case *pysyntax.Subscript:
		return p.subscript(e)
	case *pysyntax.Call:
		return p.call(e)
	case *pysyntax.Constant:
		return Values{constantType(e.Text)}
	case *pysyntax.Str:
		return p.text(e)
	case *pysyntax.FString:
		p.fields(e.Fields)
		return someText
	case *pysyntax.List:
		return p.sequence(e, e.Elts)
	case *pysyntax.Tuple:
		return p.sequence(e, e.Elts)
	case *pysyntax.Set:
		return p.sequence(e, e.Elts)
	case *pysyntax.Dict:
		return p.dict(e)
	case *pysyntax.Comp:
		return p.comprehension(e)
	case *pysyntax.Lambda:
		return Values{p.declareFunction(e, e.Params)}
	case *pysyntax.BoolOp:
		return p.boolOp(e.Op, e.Values)
	case *pysyntax.BinOp:
		return p.binOp(e)
	case *pysyntax.IfExp:
		var values Values
		p.conditional(e.Test, func() { values = p.eval(e.Body) }, func() { values = p.union(values, p.eval(e.Else)) })
		return values
	case *pysyntax.NamedExpr:
		values := p.eval(e.Value)
		p.bindOutsideComprehensions(e.Target, values)
		return values
	case *pysyntax.Await:
		return p.eval(e.Value)
	case *pysyntax.Yield:
		p.yield(e)
		return unknown
	case *pysyntax.UnaryOp:
		operand := p.eval(e.Operand)
		if e.Op == "not" {
			return Values{Bool}
		}
		return operand
	case *pysyntax.Compare:
		p.compare(e)
		return Values{Bool}
	}
	p.evalChildren(expr)
	return unknown
}

func (p *pass) evalChildren(node pysyntax.Node) {
	pysyntax.Children(node, func(child pysyntax.Node) { p.eval(child) })
}

func (p *pass) name(e *pysyntax.Name) Values {
	var values Values
	if v := p.scope.find(e.ID); v != nil {
		values = p.load(v)
	} else {
		if module := p.scope.module(); len(module.stars.values) > 0 {
			values = p.fromStars(module, e.ID, map[*scope]bool{})
		}
		if len(values) == 0 {
			return Values{outside(e.ID)}
		}
	}
	for _, value := range values {
		// A variable that the program has put a class into is no mention of the class.
		named, isSDK := value.(sdkName)
		if isSDK && named.def != nil && (named.origin.Variable == e.ID || named.origin.Variable == "*" && strings.HasSuffix(named.name, e.ID)) {
			p.recordName(named, access{span: e.Span, node: e, ambiguous: len(values) > 1})
		}
	}
	return values
}

func constantType(text string) Value {
	switch text {
	case "None":
		return None
	case "True", "False":
		return Bool
	case "...":
		return Unknown{}
	}
	if _, err := strconv.ParseInt(text, 0, 64); err == nil {
		return Int
	}
	return Float
}

func (p *pass) text(e *pysyntax.Str) Values {
	if p.quoted != nil || e.Bytes {
		return someText
	}
	text := Text{p.unit.file, e}
	if literal := e.Literals[0].Text; len(literal) < 200 && strings.Count(literal, ":") == 2 && !strings.Contains(literal, " ") {
		p.trace.Tokens = append(p.trace.Tokens, text)
	}
	return Values{text}
}

func (p *pass) fields(fields []*pysyntax.Field) {
	before := p.echoed
	for _, field := range fields {
		p.echoed = before || field.Echo
		p.show(p.eval(field.Value), field)
		p.fields(field.Spec)
	}
	p.echoed = before
}

// boolOp evaluates "a and b" or "a or b", where b sees what a has shown.
func (p *pass) boolOp(op string, operands []pysyntax.Expr) Values {
	var values Values
	p.perhaps(func() {
		for i, operand := range operands {
			result := p.eval(operand)
			switch {
			case i == len(operands)-1:
				values = p.union(values, result)
			case op == "or":
				values = p.union(values, result.without(None))
			case result.has(None):
				values = p.union(values, none)
			}
			p.narrow(operand, op == "and")
		}
	})
	return values
}

func (p *pass) binOp(e *pysyntax.BinOp) Values {
	left, right := p.eval(e.Left), p.eval(e.Right)
	both := p.union(left, right)
	var joined *Container
	for _, value := range both {
		container, isContainer := value.(*Container)
		property, isProperty := value.(Property)
		switch {
		case e.Op == "%":
		case isContainer:
			joined = p.container(e, nil, container.Mapping)
		case isProperty && e.Op == "+" && property.Type.Name == api.Sequence:
			joined = p.container(e, nil, false)
		}
	}
	switch {
	case joined != nil && e.Op == "*":
		return both.without(Int)
	case joined != nil:
		p.extend(joined, left, e.Left)
		p.extend(joined, right, e.Right)
		return Values{joined}
	case e.Op == "|": // a union of types
		return both
	case e.Op == "/":
		return unknown
	}
	return withoutLiterals(left)
}

// withoutLiterals returns the values that a calculation on the given ones can have.
func withoutLiterals(values Values) Values {
	var results Values
	for _, value := range values {
		if _, isText := value.(Text); isText {
			value = Str
		}
		results = union(results, Values{value})
	}
	return results
}

func (p *pass) compare(e *pysyntax.Compare) {
	left := p.eval(e.Left)
	for i, operand := range e.Comparators {
		right := p.eval(operand)
		if strings.HasSuffix(e.Ops[i], "in") {
			for container := range right.Containers {
				p.lookUp(container, left)
			}
		}
		left = right
	}
}

func (p *pass) comprehension(e *pysyntax.Comp) Values {
	outer := p.scope
	p.scope = once(p, e, "scope", func() *scope { return &scope{unit: p.unit, parent: outer, comprehension: true} })
	defer func() { p.scope = outer }()
	result := p.container(e, nil, e.Kind == pysyntax.DictComp)
	filtered := filteredMapping(e)
	p.perhaps(func() {
		for _, clause := range e.Clauses {
			p.assign(clause.Target, p.iterate(p.eval(clause.Iter), clause.Iter), nil)
			for _, condition := range clause.Ifs {
				p.eval(condition)
				p.narrow(condition, true)
			}
		}
		p.eval(e.Key)
		elements := p.eval(e.Elt)
		if filtered != nil {
			p.extend(result, p.eval(filtered), filtered)
			return
		}
		result.Open = result.Mapping
		p.write(&result.rest, elements, e)
	})
	return Values{result}
}

// filteredMapping returns the d of {k: v for k, v in d.items() if ...}, the usual way to drop unset inputs.
func filteredMapping(e *pysyntax.Comp) pysyntax.Expr {
	pair, isPair := e.Clauses[0].Target.(*pysyntax.Tuple)
	call, isCall := e.Clauses[0].Iter.(*pysyntax.Call)
	if e.Kind != pysyntax.DictComp || len(e.Clauses) != 1 || !isPair || !isCall {
		return nil
	}
	method, isMethod := call.Func.(*pysyntax.Attribute)
	if isMethod && method.Attr.Name == "items" && slices.EqualFunc(pair.Elts, []pysyntax.Expr{e.Key, e.Elt}, sameName) {
		return method.Value
	}
	return nil
}

func sameName(first, second pysyntax.Expr) bool {
	a, firstIsName := first.(*pysyntax.Name)
	b, secondIsName := second.(*pysyntax.Name)
	return firstIsName && secondIsName && a.ID == b.ID
}

func (p *pass) bindOutsideComprehensions(name *pysyntax.Name, values Values) {
	inner := p.scope
	for p.scope.comprehension {
		p.scope = p.scope.parent
	}
	p.bind(name.ID, values, name)
	p.scope = inner
}
