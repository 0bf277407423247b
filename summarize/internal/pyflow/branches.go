package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// conditional goes through the two branches of an if statement or expression.
func (p *pass) conditional(test pysyntax.Expr, then, otherwise func()) {
	onlyForTypeCheckers := p.eval(test).has(outside("typing.TYPE_CHECKING"))
	p.either(func() {
		p.narrow(test, true)
		p.whileGuarded(isCallOf(test, "hasattr"), func() { p.whileDormant(onlyForTypeCheckers, then) })
	}, func() {
		p.narrow(test, false)
		otherwise()
	})
}

func isCallOf(expr pysyntax.Expr, builtin string) bool {
	call, isCall := expr.(*pysyntax.Call)
	if !isCall || len(call.Args) != 2 {
		return false
	}
	name, isName := call.Func.(*pysyntax.Name)
	return isName && name.ID == builtin
}

// narrow keeps those values of a variable for which a test on it comes out as given.
func (p *pass) narrow(test pysyntax.Expr, outcome bool) {
	switch t := test.(type) {
	case *pysyntax.UnaryOp:
		if t.Op == "not" {
			p.narrow(t.Operand, !outcome)
		}
	case *pysyntax.BoolOp:
		if outcome == (t.Op == "and") {
			for _, operand := range t.Values {
				p.narrow(operand, outcome)
			}
		}
	case *pysyntax.Name:
		if outcome {
			p.filter(t, func(values Values) Values { return values.without(None) })
		}
	case *pysyntax.Compare:
		constant, isConstant := t.Comparators[0].(*pysyntax.Constant)
		if isConstant && constant.Text == "None" && outcome == (t.Ops[0] == "is not" || t.Ops[0] == "!=") {
			p.filter(t.Left, func(values Values) Values { return values.without(None) })
		}
	case *pysyntax.Call:
		if isCallOf(t, "isinstance") {
			p.narrowToClass(t.Args[0], t.Args[1], outcome)
		}
	}
}

func (p *pass) narrowToClass(subject, class pysyntax.Expr, isInstance bool) {
	// The test was evaluated before, so this second look at the class must not add to the trace.
	trace := p.trace
	p.trace = &Trace{}
	wanted := p.instancesOf(p.eval(class))
	p.trace = trace
	if len(wanted) != 1 {
		return
	}
	object, isSDK := wanted[0].(Object)
	switch {
	case isInstance && (isSDK && object.Def.Kind == api.Resource || wanted.has(Foreign{})):
		p.filter(subject, func(Values) Values { return wanted })
	case isInstance:
		p.filter(subject, func(values Values) Values { return union(values, wanted) })
	case isSDK:
		p.filter(subject, func(values Values) Values { return values.without(object) })
	}
}

func (p *pass) filter(subject pysyntax.Expr, keep func(Values) Values) {
	name, isName := subject.(*pysyntax.Name)
	if !isName {
		return
	}
	if v := p.scope.find(name.ID); v != nil && v.scope.unit == p.unit {
		p.flow.set(v, keep(p.load(v)))
	}
}

func (p *pass) try(s *pysyntax.Try) {
	expectsMissingName := false
	for _, handler := range s.Handlers {
		if handler.Type == nil {
			continue
		}
		pysyntax.Inspect(handler.Type, func(node pysyntax.Node) bool {
			if name, isName := node.(*pysyntax.Name); isName {
				expectsMissingName = expectsMissingName || slices.Contains([]string{"ImportError", "ModuleNotFoundError", "AttributeError"}, name.ID)
			}
			return true
		})
	}
	// A handler can start after any part of the body.
	p.perhaps(func() {
		p.whileGuarded(expectsMissingName, func() { p.block(s.Body) })
		p.block(s.Else)
		p.flow.ended = false
	})
	for _, handler := range s.Handlers {
		p.perhaps(func() {
			p.eval(handler.Type)
			if handler.Name.Name != "" {
				p.bind(handler.Name.Name, unknown, handler)
			}
			p.whileGuarded(expectsMissingName, func() { p.block(handler.Body) })
		})
	}
	p.block(s.Finally)
}

func (p *pass) match(s *pysyntax.Match) {
	subject := p.eval(s.Subject)
	branches := []func(){func() {}}
	for _, matchCase := range s.Cases {
		branches = append(branches, func() {
			p.pattern(matchCase.Pattern, subject)
			if class, isClass := matchCase.Pattern.(*pysyntax.MatchClass); isClass {
				p.narrowToClass(s.Subject, class.Class, true)
			}
			p.eval(matchCase.Guard)
			p.block(matchCase.Body)
		})
	}
	p.either(branches...)
}

func (p *pass) pattern(pattern pysyntax.Pattern, subject Values) {
	capture := func(name pysyntax.Ident, values Values) {
		if name.Name != "" {
			p.bind(name.Name, values, pattern)
		}
	}
	switch m := pattern.(type) {
	case *pysyntax.MatchValue:
		p.eval(m.Value)
	case *pysyntax.MatchAs:
		p.pattern(m.Pattern, subject)
		capture(m.Name, subject)
	case *pysyntax.MatchOr:
		for _, choice := range m.Patterns {
			p.pattern(choice, subject)
		}
	case *pysyntax.MatchStar:
		capture(m.Name, p.sequenceOf(m, subject))
	case *pysyntax.MatchSequence:
		for _, element := range m.Patterns {
			p.pattern(element, p.iterate(subject, m))
		}
	case *pysyntax.MatchMapping:
		for i, key := range m.Keys {
			p.pattern(m.Patterns[i], p.item(subject, key, p.eval(key), m))
		}
		capture(m.Rest, subject)
	case *pysyntax.MatchClass:
		instances, named := p.instancesOf(p.eval(m.Class)), len(m.Patterns)-len(m.Attrs)
		for i, inner := range m.Patterns {
			if i < named {
				p.pattern(inner, unknown)
			} else {
				attr := m.Attrs[i-named]
				p.pattern(inner, p.attribute(instances, access{name: attr.Name, span: attr.Span, at: m}))
			}
		}
	}
}

func (p *pass) whileDormant(dormant bool, do func()) {
	before := p.dormant
	p.dormant = before || dormant
	do()
	p.dormant = before
}

func (p *pass) whileGuarded(guarded bool, do func()) {
	before := p.guarded
	p.guarded = before || guarded
	do()
	p.guarded = before
}
