package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

func (p *pass) block(body []pysyntax.Stmt) {
	for _, stmt := range body {
		if p.follower.workLeft <= 0 {
			return
		}
		p.statement(stmt)
	}
}

func (p *pass) statement(stmt pysyntax.Stmt) {
	switch s := stmt.(type) {
	case *pysyntax.ExprStmt:
		p.eval(s.Value)
	case *pysyntax.Assign:
		values := p.eval(s.Value)
		for _, target := range s.Targets {
			p.assign(target, values, s.Value)
		}
	case *pysyntax.AnnAssign:
		p.annotatedAssignment(s)
	case *pysyntax.AugAssign:
		p.augmentedAssignment(s)
	case *pysyntax.TypeAlias:
		p.whileDormant(true, func() { p.bind(s.Name.Name, p.eval(s.Value), s) })
	case *pysyntax.FunctionDef:
		p.defineFunction(s)
	case *pysyntax.ClassDef:
		p.defineClass(s)
	case *pysyntax.Import:
		p.importModules(s)
	case *pysyntax.ImportFrom:
		p.importFrom(s)
	case *pysyntax.Global:
		p.declareOuter(s)
	case *pysyntax.Return:
		p.returnValues(p.eval(s.Value), s.Value, s)
		p.flow.ended = true
	case *pysyntax.Raise:
		p.evalChildren(s)
		p.flow.ended = true
	case *pysyntax.Assert:
		p.evalChildren(s)
		p.narrow(s.Test, true)
	case *pysyntax.Delete:
		for _, target := range s.Targets {
			if item, isItem := target.(*pysyntax.Subscript); isItem {
				p.removeKey(p.eval(item.Value), p.eval(item.Index))
			}
		}
	case *pysyntax.If:
		p.conditional(s.Test, func() { p.block(s.Body) }, func() { p.block(s.Else) })
	case *pysyntax.While:
		p.repeat(s, func() {
			p.eval(s.Test)
			p.block(s.Body)
		})
		p.block(s.Else)
	case *pysyntax.For:
		elements := p.iterate(p.eval(s.Iter), s.Iter)
		p.repeat(s, func() {
			p.assign(s.Target, elements, nil)
			p.block(s.Body)
		})
		p.block(s.Else)
	case *pysyntax.With:
		for _, item := range s.Items {
			p.assign(item.Target, p.enter(p.eval(item.Value), item), nil)
		}
		p.block(s.Body)
	case *pysyntax.Try:
		p.try(s)
	case *pysyntax.Match:
		p.match(s)
	}
}

// assign binds a target. source is the expression that gives the values, where there is one.
func (p *pass) assign(target pysyntax.Expr, values Values, source pysyntax.Expr) {
	switch t := target.(type) {
	case *pysyntax.Name:
		p.bind(t.ID, values, t)
	case *pysyntax.Attribute:
		p.setAttribute(p.eval(t.Value), Argument{Name: t.Attr.Name, Site: p.site(t.Attr.Span), Node: source, Values: values}, t)
	case *pysyntax.Subscript:
		p.setItem(p.eval(t.Value), t.Index, p.eval(t.Index), Argument{Node: source, Values: values})
	case *pysyntax.Tuple:
		p.unpack(t, t.Elts, values)
	case *pysyntax.List:
		p.unpack(t, t.Elts, values)
	}
}

func (p *pass) unpack(whole pysyntax.Expr, targets []pysyntax.Expr, values Values) {
	afterStar := false
	for i, target := range targets {
		star, isStar := target.(*pysyntax.Starred)
		switch {
		case isStar:
			afterStar = true
			p.assign(star.Value, p.sequenceOf(star, p.iterate(values, whole)), nil)
		case afterStar:
			p.assign(target, p.iterate(values, whole), nil)
		default:
			p.assign(target, p.elementAt(values, i, whole), nil)
		}
	}
}

func (p *pass) annotatedAssignment(s *pysyntax.AnnAssign) {
	var declared Values
	// Python does not evaluate the annotations of a function's variables.
	inFunction := p.unit.function != nil && p.scope.class == nil
	p.whileDormant(inFunction, func() { declared = p.annotation(s.Annotation) })
	name, isName := s.Target.(*pysyntax.Name)
	if class := p.scope.class; isName && class != nil && !slices.Contains(class.fieldOrder, name.ID) {
		class.fieldOrder = append(class.fieldOrder, name.ID)
	}
	p.assign(s.Target, p.asDeclared(p.eval(s.Value), declared, s.Value), s.Value)
}

func (p *pass) augmentedAssignment(s *pysyntax.AugAssign) {
	before, added := p.eval(s.Target), p.eval(s.Value)
	for container := range before.Containers {
		p.extend(container, added, s.Value)
	}
	if name, isName := s.Target.(*pysyntax.Name); isName {
		p.bind(name.ID, withoutLiterals(before), name)
	}
}
