package pysyntax

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// checker refuses trees that the grammar allows and CPython's compiler does not.
type checker struct {
	scope *scope
	depth int
	visit func(Node) // c.node, made once
	// tracksNames makes each scope keep its names, which takes longer than all the other checks.
	tracksNames bool
	nonlocals   []nonlocal // those of the current top-level statement
	// statements counts the top-level ones so far, and pastFutures says that no __future__ import may follow.
	statements  int
	pastFutures bool
}

const misplacedStar = "a starred expression cannot stand here"

func newChecker(tracksNames bool) *checker {
	c := &checker{scope: &scope{kind: moduleScope}, tracksNames: tracksNames}
	c.visit = c.node
	return c
}

func (c *checker) topLevel(statement Stmt) {
	c.statements++
	isDocstring := c.statements == 1 && checkDocstring(statement)
	c.pastFutures = c.pastFutures || !isFutureImport(statement) && !isDocstring
	c.node(statement)
	c.resolveNonlocals()
}

func (c *checker) node(node Node) {
	c.depth++
	if c.depth > MaxDepth {
		checkDepth(c.depth, node.span().Start)
	}
	if c.tracksNames {
		c.trackNames(node)
	}
	switch n := node.(type) {
	case *Name, *Str, *Constant:
	case *Attribute:
		c.node(n.Value)
	case *Call:
		c.node(n.Func)
		c.arguments(n.Args, n.Keywords)
	case *Tuple:
		c.mayUnpack(n.Elts...)
	case *List:
		c.mayUnpack(n.Elts...)
	case *Set:
		c.mayUnpack(n.Elts...)
	case *Starred:
		fail(n.Span.Start, misplacedStar)
	case *FunctionDef:
		c.function(n)
	case *Lambda:
		c.lambda(n)
	case *ClassDef:
		c.class(n)
	case *TypeAlias:
		c.withTypeParams(n.TypeParams, func() { c.annotation(n.Value) })
	case *AnnAssign:
		visitPresent(c.visit, n.Target, n.Value)
		c.annotation(n.Annotation)
	case *Comp:
		c.comprehension(n)
	case *NamedExpr:
		c.namedExpr(n)
	case *For:
		c.requireAsync(n.Async, n, "'async for'")
		visitPresent(c.visit, n.Target, n.Iter)
		c.loop(n.Body, n.Else)
	case *While:
		c.node(n.Test)
		c.loop(n.Body, n.Else)
	case *Try:
		c.try(n)
	default:
		c.placement(node)
		Children(node, c.visit)
	}
	c.depth--
}

// placement checks the nodes that may not stand everywhere.
func (c *checker) placement(node Node) {
	switch n := node.(type) {
	case *Return:
		c.returnStatement(n)
	case *Yield:
		c.yield(n)
	case *Await:
		c.requireAsync(true, n, "'await'")
	case *With:
		c.requireAsync(n.Async, n, "'async with'")
	case *Break, *Continue:
		if !c.scope.inLoop {
			fail(n.span().Start, "'break' or 'continue' is outside a loop, or would leave an 'except*'")
		}
	case *ImportFrom:
		c.importFrom(n)
	case *Match:
		checkCases(n.Cases)
	}
}

// mayUnpack checks expressions that are allowed to be starred.
func (c *checker) mayUnpack(exprs ...Expr) {
	for _, expr := range exprs {
		if starred, ok := expr.(*Starred); ok {
			expr = starred.Value
		}
		if expr != nil {
			c.node(expr)
		}
	}
}

func (c *checker) arguments(args []Expr, keywords []*Keyword) {
	requireDistinct(keywords, func(k *Keyword) Ident { return k.Name }, "the keyword argument %s is repeated")
	c.mayUnpack(args...)
	visitAll(c.visit, keywords)
}

// requireDistinct fails at the first name that is repeated. Items without a name do not count.
func requireDistinct[T any](items []T, nameOf func(T) Ident, format string) {
	const fewItems = 32 // for which comparing all pairs is faster than a map
	var seen map[string]bool
	if len(items) > fewItems {
		seen = make(map[string]bool, len(items))
	}
	for i, item := range items {
		name := nameOf(item)
		repeated := seen[name.Name]
		if seen == nil {
			repeated = slices.ContainsFunc(items[:i], func(earlier T) bool { return nameOf(earlier).Name == name.Name })
		} else {
			seen[name.Name] = true
		}
		if repeated && name.Name != "" {
			failAt(name, format)
		}
	}
}

func (c *checker) loop(body, otherwise []Stmt) {
	outer := c.scope.inLoop
	c.scope.inLoop = true
	visitAll(c.visit, body)
	c.scope.inLoop = outer
	visitAll(c.visit, otherwise)
}

func (c *checker) try(n *Try) {
	visitAll(c.visit, n.Body)
	visitAll(c.visit, n.Else)
	inLoop, inExceptStar := c.scope.inLoop, c.scope.inExceptStar
	c.scope.inLoop, c.scope.inExceptStar = inLoop && !n.Star, inExceptStar || n.Star
	visitAll(c.visit, n.Handlers)
	c.scope.inLoop, c.scope.inExceptStar = inLoop, inExceptStar
	visitAll(c.visit, n.Finally)
}

var futures = []string{
	"nested_scopes", "generators", "division", "absolute_import", "with_statement", "print_function", "unicode_literals",
	"barry_as_FLUFL", "generator_stop", "annotations",
}

func (c *checker) importFrom(n *ImportFrom) {
	if n.Names[0].Name.Name == "*" && c.scope.kind != moduleScope {
		fail(n.Span.Start, "'import *' is inside a function or a class")
	}
	if !isFutureImport(n) {
		return
	}
	if c.pastFutures {
		fail(n.Span.Start, "an import from __future__ must come first in the file")
	}
	for _, alias := range n.Names {
		if !slices.Contains(futures, alias.Name.Name) {
			failAt(alias.Name, "__future__ has no feature %s")
		}
	}
}

func isFutureImport(statement Stmt) bool {
	n, ok := statement.(*ImportFrom)
	return ok && n.Level == 0 && n.Module.Name == "__future__"
}

// checkDocstring reports whether the first statement of a body is a docstring. Since Python 3.13, the
// compiler encodes that as UTF-8.
func checkDocstring(first Stmt) bool {
	n, ok := first.(*ExprStmt)
	if !ok {
		return false
	}
	text, ok := n.Value.(*Str)
	if !ok || text.Bytes {
		return false
	}
	for _, literal := range text.Literals {
		if at := pytoken.SurrogateEscape(literal.Text, literal.Prefix()); at >= 0 {
			fail(int(literal.Offset)+at, "a docstring has the escape of a surrogate, which Python refuses since 3.13")
		}
	}
	return true
}
