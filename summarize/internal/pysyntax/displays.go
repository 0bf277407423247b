package pysyntax

// parenthesized reads a tuple, a generator, or an expression in parentheses.
func (p *parser) parenthesized() Expr {
	start := p.offset()
	p.advance()
	switch {
	case p.accept(")"):
		return p.nodes.tuples.add(Tuple{Span: p.spanFrom(start)})
	case p.at("yield"):
		value := p.assignedValue()
		p.expect(")")
		return value
	}
	starred := p.at("*")
	first := p.starNamedExpression()
	switch {
	case starred && !p.at(","):
		fail(start, misplacedStar)
	case p.accept(")"):
		return first
	case p.atClause():
		return p.comprehension(start, &Comp{Kind: GeneratorExp, Elt: first}, ")")
	}
	items := p.displayItems(first, ")")
	return p.nodes.tuples.add(Tuple{Span: p.spanFrom(start), Elts: items})
}

func (p *parser) displayItems(first Expr, closer string) []Expr {
	items := p.itemsAfter(first, (*parser).starNamedExpression)
	p.closeList(closer)
	return items
}

func (p *parser) list() Expr {
	start := p.offset()
	p.advance()
	if p.accept("]") {
		return &List{Span: p.spanFrom(start)}
	}
	first := p.starNamedExpression()
	if p.atClause() {
		return p.comprehension(start, &Comp{Kind: ListComp, Elt: first}, "]")
	}
	items := p.displayItems(first, "]")
	return &List{Span: p.spanFrom(start), Elts: items}
}

func (p *parser) dictOrSet() Expr {
	start := p.offset()
	p.advance()
	if p.at("}") || p.at("**") {
		return p.dictItems(start, &Dict{})
	}
	mayBeKey := !p.at("*") && !p.atWalrus()
	first := p.starNamedExpression()
	if mayBeKey && p.accept(":") {
		return p.dictAfterKey(start, first)
	}
	if p.atClause() {
		return p.comprehension(start, &Comp{Kind: SetComp, Elt: first}, "}")
	}
	items := p.displayItems(first, "}")
	return &Set{Span: p.spanFrom(start), Elts: items}
}

func (p *parser) dictAfterKey(start int, key Expr) Expr {
	value := p.expression()
	if p.atClause() {
		return p.comprehension(start, &Comp{Kind: DictComp, Key: key, Elt: value}, "}")
	}
	return p.dictItems(start, &Dict{Keys: []Expr{key}, Values: []Expr{value}})
}

// dictItems adds the remaining items to a dict.
func (p *parser) dictItems(start int, dict *Dict) Expr {
	for (len(dict.Keys) == 0 || p.accept(",")) && !p.at("}") {
		if p.accept("**") {
			dict.Keys, dict.Values = append(dict.Keys, nil), append(dict.Values, p.bitwiseOr())
			continue
		}
		dict.Keys = append(dict.Keys, p.expression())
		p.expect(":")
		dict.Values = append(dict.Values, p.expression())
	}
	p.closeList("}")
	dict.Span = p.spanFrom(start)
	return dict
}

// atClause reports whether the "for" of a comprehension comes next.
func (p *parser) atClause() bool { return p.at("for") || p.at("async") }

// comprehension adds the clauses to node, and passes its closing bracket.
func (p *parser) comprehension(start int, node *Comp, closer string) Expr {
	for p.atClause() {
		clauseStart := p.offset()
		clause := &CompClause{Async: p.accept("async")}
		clause.Target = p.loopTarget()
		clause.Iter = p.operators(orLevel)
		for p.accept("if") {
			clause.Ifs = append(clause.Ifs, p.operators(orLevel))
		}
		clause.Span = p.spanFrom(clauseStart)
		node.Clauses = append(node.Clauses, clause)
	}
	p.expect(closer)
	node.Span = p.spanFrom(start)
	return node
}
