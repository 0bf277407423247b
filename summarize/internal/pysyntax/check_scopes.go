package pysyntax

import "slices"

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope // also of a lambda
	asyncFunctionScope
	comprehensionScope
	generatorScope
	typeScope // of an annotation, a type alias or type parameters
)

// scope is what the checker knows of the code around a node.
type scope struct {
	kind   scopeKind
	parent *scope
	names  map[string]nameUse // if the checker tracks them
	// loopNames are the variables of a comprehension's for clauses.
	loopNames []string

	inLoop, inExceptStar bool
	inIterable           bool // of a comprehension
	yields               bool
	returnsValue         *Return // the first such statement
}

func (s *scope) isComprehension() bool {
	return s.kind == comprehensionScope || s.kind == generatorScope
}

func (s *scope) isFunction() bool { return s.kind == functionScope || s.kind == asyncFunctionScope }

func (c *checker) enter(kind scopeKind) {
	c.scope = &scope{kind: kind, parent: c.scope, inIterable: c.scope.inIterable}
}

func (c *checker) leave() { c.scope = c.scope.parent }

func (c *checker) annotation(expr Expr) {
	c.enter(typeScope)
	c.mayUnpack(expr) // the grammar allows a star only where it is valid
	c.leave()
}

// withTypeParams calls check in the scope of a definition's type parameters, if it has any.
func (c *checker) withTypeParams(params []*TypeParam, check func()) {
	if len(params) == 0 {
		check()
		return
	}
	requireDistinct(params, func(p *TypeParam) Ident { return p.Name }, "the type parameter %s is repeated")
	c.enter(typeScope)
	for _, param := range params {
		c.bind(param.Name, isTypeParameter)
		c.mayUnpack(param.Bound, param.Default)
	}
	check()
	c.leave()
}

func (c *checker) function(n *FunctionDef) {
	checkDocstring(n.Body[0])
	visitAll(c.visit, n.Decorators)
	c.defaults(n.Params)
	c.withTypeParams(n.TypeParams, func() {
		c.enter(typeScope)
		for _, param := range n.Params {
			c.mayUnpack(param.Annotation)
		}
		c.mayUnpack(n.Returns)
		c.leave()

		c.enterFunction(n.Params)
		if n.Async {
			c.scope.kind = asyncFunctionScope
		}
		visitAll(c.visit, n.Body)
		if n.Async && c.scope.yields && c.scope.returnsValue != nil {
			fail(c.scope.returnsValue.Span.Start, "an async generator returns a value")
		}
		c.leave()
	})
}

func (c *checker) lambda(n *Lambda) {
	c.defaults(n.Params)
	c.enterFunction(n.Params)
	c.node(n.Body)
	c.leave()
}

func (c *checker) defaults(params []*Param) {
	for _, param := range params {
		visitPresent(c.visit, param.Default)
	}
}

func (c *checker) enterFunction(params []*Param) {
	requireDistinct(params, func(p *Param) Ident { return p.Name }, "the parameter %s is repeated")
	c.enter(functionScope)
	for _, param := range params {
		c.bind(param.Name, isParameter)
	}
}

func (c *checker) class(n *ClassDef) {
	checkDocstring(n.Body[0])
	visitAll(c.visit, n.Decorators)
	c.withTypeParams(n.TypeParams, func() {
		c.arguments(n.Bases, n.Keywords)
		c.enter(classScope)
		visitAll(c.visit, n.Body)
		c.leave()
	})
}

func (c *checker) comprehension(n *Comp) {
	c.iterable(n.Clauses[0].Iter) // Python evaluates the first one outside
	c.enter(comprehensionScope)
	if n.Kind == GeneratorExp {
		c.scope.kind = generatorScope
	}
	for _, clause := range n.Clauses {
		c.scope.loopNames = appendTargetNames(c.scope.loopNames, clause.Target)
	}
	for i, clause := range n.Clauses {
		c.requireAsync(clause.Async, n, "'async for'")
		c.node(clause.Target)
		if i > 0 {
			c.iterable(clause.Iter)
		}
		visitAll(c.visit, clause.Ifs)
	}
	visitPresent(c.visit, n.Key, n.Elt)
	c.leave()
}

func appendTargetNames(names []string, target Node) []string {
	switch target := target.(type) {
	case *Name:
		return append(names, target.ID)
	case *Tuple, *List, *Starred:
		Children(target, func(part Node) { names = appendTargetNames(names, part) })
	}
	return names
}

func (c *checker) iterable(expr Expr) {
	outer := c.scope.inIterable
	c.scope.inIterable = true
	c.node(expr)
	c.scope.inIterable = outer
}

// namedExpr checks a ":=", which assigns in the scope around any comprehensions.
func (c *checker) namedExpr(n *NamedExpr) {
	inner, name := c.scope, BoundName(n.Target)
	owner := inner
	for ; owner.isComprehension(); owner = owner.parent {
		if slices.Contains(owner.loopNames, name.Name) {
			failAt(name, "':=' assigns to %s, which is a loop variable of its comprehension")
		}
	}
	if inner.inIterable || owner.kind == typeScope || owner.kind == classScope && owner != inner {
		fail(n.Span.Start, "':=' cannot stand here")
	}
	c.node(n.Value)
	c.scope = owner
	c.bind(name, isAssigned)
	c.scope = inner
}

// requireAsync fails if a node that awaits is outside an async function. A generator may await anywhere.
func (c *checker) requireAsync(awaits bool, node Node, what string) {
	s := c.scope
	for s.kind == comprehensionScope {
		s = s.parent
	}
	if awaits && s.kind != asyncFunctionScope && s.kind != generatorScope {
		fail(node.span().Start, "%s is outside an async function", what)
	}
}

func (c *checker) yield(n *Yield) {
	switch {
	case !c.scope.isFunction():
		fail(n.Span.Start, "'yield' is not directly in a function")
	case n.From && c.scope.kind == asyncFunctionScope:
		fail(n.Span.Start, "'yield from' is in an async function")
	}
	c.scope.yields = true
}

func (c *checker) returnStatement(n *Return) {
	switch {
	case !c.scope.isFunction():
		fail(n.Span.Start, "'return' is outside a function")
	case c.scope.inExceptStar:
		fail(n.Span.Start, "'return' would leave an 'except*'")
	case n.Value != nil && c.scope.returnsValue == nil:
		c.scope.returnsValue = n
	}
}
