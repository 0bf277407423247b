package pysyntax

import "github.com/sdkregen/sdkregen/summarize/internal/pytoken"

// primary reads an atom with the attributes, calls and subscripts after it.
func (p *parser) primary() Expr {
	start := p.offset()
	expr := p.atom()
	for {
		switch p.text() {
		case ".":
			p.advance()
			attr := p.ident()
			expr = p.nodes.attributes.add(Attribute{Span: p.spanFrom(start), Value: expr, Attr: attr})
		case "(":
			args, keywords := p.arguments(true)
			expr = p.nodes.calls.add(Call{Span: p.spanFrom(start), Func: expr, Args: args, Keywords: keywords})
		case "[":
			index := p.index()
			expr = p.nodes.subscripts.add(Subscript{Span: p.spanFrom(start), Value: expr, Index: index})
		default:
			return expr
		}
	}
}

func (p *parser) atom() Expr {
	switch text := p.text(); {
	case p.atIdent():
		name := p.takeIdent()
		return p.nodes.names.add(Name{Span: name.Span, ID: name.Name})
	case p.kind() == pytoken.String:
		return p.strings()
	case text == "None" || text == "True" || text == "False" || text == "..." || p.kind() == pytoken.Number:
		start := p.offset()
		p.advance()
		return p.nodes.constants.add(Constant{Span: p.spanFrom(start), Text: text})
	case text == "(":
		return p.parenthesized()
	case text == "[":
		return p.list()
	case text == "{":
		return p.dictOrSet()
	}
	p.expected("an expression")
	return nil
}

// arguments reads the parentheses of a call or a class. In a call, they may also be those of a generator.
func (p *parser) arguments(inCall bool) ([]Expr, []*Keyword) {
	open := p.offset()
	p.advance()
	args, keywords := p.nodes.exprLists.start(), p.nodes.keywordLists.start()
	var afterKeyword, afterKwargs bool
	for first := true; !p.at(")"); first = false {
		switch {
		case p.at("**") || p.tokens.Is(1, "="):
			afterKeyword, afterKwargs = true, afterKwargs || p.at("**")
			p.nodes.keywordLists.push(p.keyword())
		case p.at("*") && !afterKwargs:
			p.nodes.exprLists.push(p.starred((*parser).expression))
		case afterKeyword:
			start := p.offset()
			p.starNamedExpression() // it may have a fault of its own, which says more
			fail(start, "a positional argument follows a keyword argument")
		default:
			arg := p.namedExpression()
			if first && inCall && p.atClause() {
				return []Expr{p.comprehension(open, &Comp{Kind: GeneratorExp, Elt: arg}, ")")}, nil
			}
			p.nodes.exprLists.push(arg)
		}
		if !p.accept(",") {
			break
		}
	}
	p.closeList(")")
	return p.nodes.exprLists.take(args), p.nodes.keywordLists.take(keywords)
}

func (p *parser) keyword() *Keyword {
	start := p.offset()
	var name Ident
	if !p.at("**") {
		name = p.ident()
	}
	p.advance()
	value := p.expression()
	return p.nodes.keywords.add(Keyword{Span: p.spanFrom(start), Name: name, Value: value})
}

// closeList passes the token that ends a list with commas.
func (p *parser) closeList(closer string) {
	if !p.accept(closer) {
		p.expected("',' or '" + closer + "'")
	}
}

// index reads the brackets of a subscript.
func (p *parser) index() Expr {
	p.advance()
	start, starred := p.offset(), p.at("*")
	index := p.slice()
	if starred || p.at(",") {
		list := p.nodes.exprLists.start()
		p.nodes.exprLists.push(index)
		for p.accept(",") && !p.at("]") {
			p.nodes.exprLists.push(p.slice())
		}
		index = p.nodes.tuples.add(Tuple{Span: p.spanFrom(start), Elts: p.nodes.exprLists.take(list)})
	}
	p.closeList("]")
	return index
}

func (p *parser) slice() Expr {
	start := p.offset()
	var lower Expr
	switch {
	case p.at("*"):
		return p.starred((*parser).expression)
	case p.atWalrus():
		return p.namedExpression()
	case !p.at(":"):
		lower = p.expression()
	}
	if !p.accept(":") {
		return lower
	}
	node := &Slice{Lower: lower}
	if p.atExpression() {
		node.Upper = p.expression()
	}
	if p.accept(":") && p.atExpression() {
		node.Step = p.expression()
	}
	node.Span = p.spanFrom(start)
	return node
}
