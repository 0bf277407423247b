package pysyntax

import "github.com/sdkregen/sdkregen/summarize/internal/pytoken"

// topLevel reads one compound statement, or one line of simple ones.
func (p *parser) topLevel() []Stmt {
	list := p.nodes.stmtLists.start()
	p.pushStatements()
	return p.nodes.stmtLists.take(list)
}

func (p *parser) pushStatements() {
	if statement := p.compoundStatement(); statement != nil {
		p.nodes.stmtLists.push(statement)
		return
	}
	p.pushSimpleStatements()
}

// compoundStatement returns nil if the current token starts none.
func (p *parser) compoundStatement() Stmt {
	keyword := p.text()
	if keyword == "async" && (p.tokens.Is(1, "for") || p.tokens.Is(1, "with")) {
		keyword = p.tokens[1].Text
	}
	switch keyword {
	case "@", "def", "class", "async":
		return p.definition()
	case "if":
		return p.ifStatement()
	case "while":
		return p.while()
	case "for":
		return p.forStatement()
	case "with":
		return p.with()
	case "try":
		return p.try()
	case "match":
		// "match" is also a name, but no other line that starts with a name ends with a colon.
		if line, _ := p.tokens.Parts(); line.Is(len(line)-1, ":") {
			return p.match()
		}
	}
	return nil
}

// block reads a colon, and the statements after it or under it.
func (p *parser) block() []Stmt {
	p.expect(":")
	list := p.nodes.stmtLists.start()
	if p.kind() != pytoken.Newline {
		p.pushSimpleStatements()
		return p.nodes.stmtLists.take(list)
	}
	p.advance()
	p.expectKind(pytoken.Indent, "an indented block")
	for p.kind() != pytoken.Dedent {
		p.pushStatements()
	}
	p.advance()
	return p.nodes.stmtLists.take(list)
}

// blockAfter reads a clause such as else, if it comes next.
func (p *parser) blockAfter(keyword string) []Stmt {
	if !p.accept(keyword) {
		return nil
	}
	return p.block()
}

func (p *parser) ifStatement() Stmt {
	start := p.offset()
	p.advance()
	node := &If{Test: p.namedExpression(), Body: p.block()}
	if p.at("elif") {
		p.descend()
		node.Else = []Stmt{p.ifStatement()}
		p.depth--
	} else {
		node.Else = p.blockAfter("else")
	}
	node.Span = p.spanFrom(start)
	return node
}

func (p *parser) while() Stmt {
	start := p.offset()
	p.advance()
	node := &While{Test: p.namedExpression(), Body: p.block(), Else: p.blockAfter("else")}
	node.Span = p.spanFrom(start)
	return node
}

func (p *parser) forStatement() Stmt {
	start := p.offset()
	node := &For{Async: p.accept("async"), Target: p.loopTarget(), Iter: p.starExpressions(), Body: p.block(), Else: p.blockAfter("else")}
	node.Span = p.spanFrom(start)
	return node
}

func (p *parser) with() Stmt {
	start := p.offset()
	node := &With{Async: p.accept("async")}
	p.advance()
	inParentheses := p.atItemsInParentheses()
	if inParentheses {
		p.advance()
	}
	for more := true; more; more = p.accept(",") && (!inParentheses || !p.at(")")) {
		itemStart := p.offset()
		item := &WithItem{Value: p.expression()}
		if p.accept("as") {
			item.Target = asTarget(p.starPrimary(), Store)
		}
		item.Span = p.spanFrom(itemStart)
		node.Items = append(node.Items, item)
	}
	if inParentheses {
		p.closeList(")")
	}
	node.Body = p.block()
	node.Span = p.spanFrom(start)
	return node
}

// atItemsInParentheses tells "with (a, b as c):" from parentheses that belong to an expression.
func (p *parser) atItemsInParentheses() bool {
	if !p.at("(") || !p.tokens.Is(p.tokens.After(0), ":") {
		return false
	}
	inside := p.tokens.Inside(0)
	onlyExpression := len(inside) == 0
	for i := 0; i < len(inside); i = inside.After(i) {
		switch inside[i].Text {
		case "as":
			return true
		case "yield", "for", ":=":
			onlyExpression = true
		case "*":
			onlyExpression = onlyExpression || i == 0 || inside.Is(i-1, ",")
		}
	}
	return !onlyExpression
}

func (p *parser) try() Stmt {
	start := p.offset()
	p.advance()
	node := &Try{Body: p.block()}
	node.Star = p.at("except") && p.tokens.Is(1, "*")
	for p.at("except") {
		if last := len(node.Handlers) - 1; last >= 0 && node.Handlers[last].Type == nil {
			fail(node.Handlers[last].Span.Start, "a bare 'except' must come last")
		}
		node.Handlers = append(node.Handlers, p.exceptHandler(node.Star))
	}
	switch {
	case node.Handlers != nil:
		node.Else = p.blockAfter("else")
	case !p.at("finally"):
		p.expected("'except' or 'finally'")
	}
	node.Finally = p.blockAfter("finally")
	node.Span = p.spanFrom(start)
	return node
}

func (p *parser) exceptHandler(star bool) *ExceptHandler {
	start, node := p.offset(), &ExceptHandler{}
	p.advance()
	if p.accept("*") != star {
		fail(start, "a 'try' has both 'except' and 'except*'")
	}
	if star || !p.at(":") {
		typeStart := p.offset()
		node.Type = p.expression()
		switch {
		case p.accept("as"):
			node.Name = p.ident()
		case p.at(","): // since Python 3.14, but not with "as"
			types := p.itemsAfter(node.Type, (*parser).expression)
			node.Type = &Tuple{Span: p.spanFrom(typeStart), Elts: types}
		}
	}
	node.Body = p.block()
	node.Span = p.spanFrom(start)
	return node
}
