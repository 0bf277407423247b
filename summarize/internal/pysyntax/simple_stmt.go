package pysyntax

import (
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// pushSimpleStatements reads the statements of one line, which have semicolons between them.
func (p *parser) pushSimpleStatements() {
	p.nodes.stmtLists.push(p.simpleStatement())
	for p.accept(";") && p.kind() != pytoken.Newline {
		p.nodes.stmtLists.push(p.simpleStatement())
	}
	p.expectKind(pytoken.Newline, "the end of the statement")
}

func (p *parser) simpleStatement() Stmt {
	start := p.offset()
	switch {
	case p.accept("return"):
		var value Expr
		if p.atExpression() {
			value = p.starExpressions()
		}
		return p.nodes.returns.add(Return{Span: p.spanFrom(start), Value: value})
	case p.accept("pass"):
		return &Pass{Span: p.spanFrom(start)}
	case p.accept("break"):
		return &Break{Span: p.spanFrom(start)}
	case p.accept("continue"):
		return &Continue{Span: p.spanFrom(start)}
	case p.accept("raise"):
		return p.raise(start)
	case p.accept("assert"):
		test, message := p.expression(), p.expressionAfter(",")
		return &Assert{Span: p.spanFrom(start), Test: test, Msg: message}
	case p.accept("del"):
		targets := p.itemsAfter(p.deleteTarget(), (*parser).deleteTarget)
		return &Delete{Span: p.spanFrom(start), Targets: targets}
	case p.accept("import"):
		names := p.aliases((*parser).dottedName, false)
		return &Import{Span: p.spanFrom(start), Names: names}
	case p.accept("from"):
		return p.importFrom(start)
	case p.at("global") || p.at("nonlocal"):
		return p.global(start)
	case p.at("type") && p.tokens.IsKind(1, pytoken.Name) && !isKeyword(p.tokens[1].Text):
		return p.typeAlias(start)
	}
	return p.assignmentOrExpression(start)
}

func (p *parser) deleteTarget() Expr { return asTarget(p.primary(), Del) }

func (p *parser) raise(start int) Stmt {
	node := &Raise{}
	if p.atExpression() {
		node.Exc, node.Cause = p.expression(), p.expressionAfter("from")
	}
	node.Span = p.spanFrom(start)
	return node
}

func (p *parser) global(start int) Stmt {
	node := &Global{Nonlocal: p.at("nonlocal")}
	p.advance()
	for more := true; more; more = p.accept(",") {
		node.Names = append(node.Names, p.ident())
	}
	node.Span = p.spanFrom(start)
	p.needsNames = true
	return node
}

func (p *parser) typeAlias(start int) Stmt {
	p.advance()
	node := &TypeAlias{Name: p.ident(), TypeParams: p.typeParams()}
	p.expect("=")
	node.Value = p.expression()
	node.Span = p.spanFrom(start)
	return node
}

func (p *parser) assignmentOrExpression(start int) Stmt {
	expr := p.assignedValue()
	switch text := p.text(); text {
	case "=":
		targets := p.nodes.exprLists.start()
		for p.accept("=") {
			p.nodes.exprLists.push(asTarget(expr, Store))
			expr = p.assignedValue()
		}
		return p.nodes.assigns.add(Assign{Span: p.spanFrom(start), Targets: p.nodes.exprLists.take(targets), Value: expr})
	case ":":
		node := &AnnAssign{Target: asSingleTarget(expr), Annotation: p.expressionAfter(":")}
		if p.accept("=") {
			node.Value = p.assignedValue()
		}
		node.Span = p.spanFrom(start)
		return node
	case "+=", "-=", "*=", "/=", "//=", "%=", "@=", "&=", "|=", "^=", "<<=", ">>=", "**=":
		p.advance()
		target, value := asSingleTarget(expr), p.assignedValue()
		return &AugAssign{Span: p.spanFrom(start), Target: target, Op: strings.TrimSuffix(text, "="), Value: value}
	}
	return p.nodes.exprStmts.add(ExprStmt{Span: p.spanFrom(start), Value: expr})
}

func (p *parser) importFrom(start int) Stmt {
	node := &ImportFrom{}
	for p.at(".") || p.at("...") {
		node.Level += len(p.text())
		p.advance()
	}
	if node.Level == 0 || !p.at("import") {
		node.Module = p.dottedName()
	}
	p.expect("import")
	namesStart := p.offset()
	switch {
	case p.accept("*"):
		star := Ident{Span: p.spanFrom(namesStart), Name: "*"}
		node.Names = []*Alias{{Span: star.Span, Name: star}}
	case p.accept("("):
		node.Names = p.aliases((*parser).ident, true)
		p.closeList(")")
	default:
		node.Names = p.aliases((*parser).ident, false)
	}
	node.Span = p.spanFrom(start)
	return node
}

func (p *parser) aliases(name func(*parser) Ident, inParentheses bool) []*Alias {
	var aliases []*Alias
	for {
		alias := &Alias{Name: name(p)}
		if p.accept("as") {
			alias.As = p.ident()
		}
		alias.Span = p.spanFrom(alias.Name.Span.Start)
		aliases = append(aliases, alias)
		if !p.accept(",") || inParentheses && p.at(")") {
			return aliases
		}
	}
}

func (p *parser) dottedName() Ident {
	start := p.offset()
	parts := []string{p.ident().Name}
	for p.accept(".") {
		parts = append(parts, p.ident().Name)
	}
	return Ident{Span: p.spanFrom(start), Name: strings.Join(parts, ".")}
}
