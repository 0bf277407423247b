package pysyntax

// loopTarget reads from "for" to "in".
func (p *parser) loopTarget() Expr {
	p.expect("for")
	target := asTarget(p.itemOrTuple((*parser).starPrimary), Store)
	p.expect("in")
	return target
}

func (p *parser) starPrimary() Expr {
	if p.at("*") {
		return p.starred((*parser).primary)
	}
	return p.primary()
}

// asTarget marks an expression as assigned to or deleted, and fails if it cannot be.
func asTarget(expr Expr, ctx Context) Expr {
	var parts []Expr
	switch expr := expr.(type) {
	case *Name:
		expr.Ctx = ctx
	case *Attribute:
		expr.Ctx = ctx
	case *Subscript:
		expr.Ctx = ctx
	case *Tuple:
		parts = expr.Elts
	case *List:
		parts = expr.Elts
	case *Starred:
		if ctx == Del {
			fail(expr.Span.Start, misplacedStar)
		}
		asTarget(expr.Value, ctx)
	default:
		fail(expr.span().Start, "only names, attributes and subscripts can be assigned to or deleted")
	}
	stars := 0
	for _, part := range parts {
		if _, starred := asTarget(part, ctx).(*Starred); starred {
			stars++
		}
	}
	if stars > 1 {
		fail(expr.span().Start, "an assignment has more than one starred target")
	}
	return expr
}

// asSingleTarget is asTarget for the assignments that cannot unpack.
func asSingleTarget(expr Expr) Expr {
	switch expr.(type) {
	case *Tuple, *List, *Starred:
		fail(expr.span().Start, "this kind of assignment takes a single target")
	}
	return asTarget(expr, Store)
}
