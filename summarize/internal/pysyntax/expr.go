package pysyntax

// assignedValue reads what may stand on either side of "=".
func (p *parser) assignedValue() Expr {
	if !p.at("yield") {
		return p.starExpressions()
	}
	start, node := p.offset(), &Yield{}
	p.advance()
	node.From = p.accept("from")
	switch {
	case node.From:
		node.Value = p.expression()
	case p.atExpression():
		node.Value = p.starExpressions()
	}
	node.Span = p.spanFrom(start)
	return node
}

func (p *parser) starExpressions() Expr { return p.itemOrTuple((*parser).starExpression) }

// itemOrTuple reads one item, or a tuple of them that has no parentheses.
func (p *parser) itemOrTuple(item func(*parser) Expr) Expr {
	start := p.offset()
	first := item(p)
	if !p.at(",") {
		return first
	}
	items := p.itemsAfter(first, item)
	return p.nodes.tuples.add(Tuple{Span: p.spanFrom(start), Elts: items})
}

// itemsAfter reads the rest of a list that has commas between its items, and perhaps one after them.
func (p *parser) itemsAfter(first Expr, item func(*parser) Expr) []Expr {
	list := p.nodes.exprLists.start()
	p.nodes.exprLists.push(first)
	for p.accept(",") && p.atExpression() {
		p.nodes.exprLists.push(item(p))
	}
	return p.nodes.exprLists.take(list)
}

func (p *parser) starExpression() Expr {
	if p.at("*") {
		return p.starred((*parser).bitwiseOr)
	}
	return p.expression()
}

func (p *parser) starNamedExpression() Expr {
	if p.at("*") {
		return p.starred((*parser).bitwiseOr)
	}
	return p.namedExpression()
}

func (p *parser) starred(operand func(*parser) Expr) Expr {
	start := p.offset()
	p.advance()
	value := operand(p)
	return &Starred{Span: p.spanFrom(start), Value: value}
}

func (p *parser) atWalrus() bool { return p.tokens.Is(1, ":=") && p.atIdent() }

func (p *parser) namedExpression() Expr {
	if !p.atWalrus() {
		return p.expression()
	}
	target := p.takeIdent()
	p.advance()
	value := p.expression()
	return &NamedExpr{Span: p.spanFrom(target.Span.Start), Target: &Name{Span: target.Span, ID: target.Name, Ctx: Store}, Value: value}
}

func (p *parser) expression() Expr {
	if p.at("lambda") {
		return p.lambda()
	}
	start := p.offset()
	body := p.operators(orLevel)
	if !p.accept("if") {
		return body
	}
	test := p.operators(orLevel)
	if !p.accept("else") {
		fail(start, "an 'if' expression has no 'else'")
	}
	p.descend()
	other := p.expression()
	p.depth--
	return &IfExp{Span: p.spanFrom(start), Body: body, Test: test, Else: other}
}

func (p *parser) lambda() Expr {
	start := p.offset()
	p.advance()
	p.descend()
	params := p.parameters(":")
	body := p.expression()
	p.depth--
	return &Lambda{Span: p.spanFrom(start), Params: params, Body: body}
}

// expressionAfter reads an expression if the given token comes first, and else returns nil.
func (p *parser) expressionAfter(text string) Expr {
	if !p.accept(text) {
		return nil
	}
	return p.expression()
}

// level is an operator's precedence. Higher levels bind more tightly.
type level uint8

const (
	noOperator level = iota
	orLevel
	andLevel
	notLevel
	comparisonLevel
	bitOrLevel
	bitXorLevel
	bitAndLevel
	shiftLevel
	sumLevel
	productLevel
	signLevel
	powerLevel
)

func (p *parser) infixLevel() level {
	switch p.text() {
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "<", ">", "==", ">=", "<=", "!=", "in", "not", "is":
		return comparisonLevel
	case "|":
		return bitOrLevel
	case "^":
		return bitXorLevel
	case "&":
		return bitAndLevel
	case "<<", ">>":
		return shiftLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "//", "%", "@":
		return productLevel
	case "**":
		return powerLevel
	}
	return noOperator
}

func (p *parser) bitwiseOr() Expr { return p.operators(bitOrLevel) }

// operators reads an expression whose operators, outside brackets, have at least the lowest level.
func (p *parser) operators(lowest level) Expr {
	start := p.offset()
	left := p.operand(lowest)
	for {
		switch found := p.infixLevel(); {
		case found < lowest:
			return left
		case found == orLevel || found == andLevel:
			left = p.boolOp(start, left, found)
		case found == comparisonLevel:
			left = p.comparison(start, left)
		case found == powerLevel:
			op, right := p.operatorAndOperand(signLevel) // 2 ** -1, and a ** b ** c groups from the right
			left = &BinOp{Span: p.spanFrom(start), Left: left, Op: op, Right: right}
		default:
			op, right := p.operatorAndOperand(found + 1)
			left = &BinOp{Span: p.spanFrom(start), Left: left, Op: op, Right: right}
		}
	}
}

func (p *parser) operatorAndOperand(lowest level) (string, Expr) {
	op := p.text()
	p.advance()
	p.descend()
	operand := p.operators(lowest)
	p.depth--
	return op, operand
}

func (p *parser) operand(lowest level) Expr {
	start := p.offset()
	switch text := p.text(); {
	case text == "not" && lowest <= notLevel:
		op, operand := p.operatorAndOperand(notLevel)
		return &UnaryOp{Span: p.spanFrom(start), Op: op, Operand: operand}
	case text == "-" || text == "+" || text == "~":
		op, operand := p.operatorAndOperand(signLevel)
		return &UnaryOp{Span: p.spanFrom(start), Op: op, Operand: operand}
	case text == "await":
		p.advance()
		value := p.primary()
		return &Await{Span: p.spanFrom(start), Value: value}
	}
	return p.primary()
}

func (p *parser) boolOp(start int, first Expr, own level) Expr {
	node := &BoolOp{Op: p.text(), Values: []Expr{first}}
	for p.accept(node.Op) {
		node.Values = append(node.Values, p.operators(own+1))
	}
	node.Span = p.spanFrom(start)
	return node
}

func (p *parser) comparison(start int, left Expr) Expr {
	node := &Compare{Left: left}
	for p.infixLevel() == comparisonLevel {
		op := p.text()
		p.advance()
		switch {
		case op == "not":
			p.expect("in")
			op = "not in"
		case op == "is" && p.accept("not"):
			op = "is not"
		}
		node.Ops, node.Comparators = append(node.Ops, op), append(node.Comparators, p.bitwiseOr())
	}
	node.Span = p.spanFrom(start)
	return node
}
