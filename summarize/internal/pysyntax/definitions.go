package pysyntax

import "github.com/sdkregen/sdkregen/summarize/internal/pytoken"

// definition reads a function or a class, with its decorators.
func (p *parser) definition() Stmt {
	list := p.nodes.exprLists.start()
	for p.accept("@") {
		p.nodes.exprLists.push(p.namedExpression())
		p.expectKind(pytoken.Newline, "the end of the decorator")
	}
	decorators, start := p.nodes.exprLists.take(list), p.offset()
	if p.accept("class") {
		node := &ClassDef{Decorators: decorators, Name: p.ident(), TypeParams: p.typeParams()}
		if p.at("(") {
			node.Bases, node.Keywords = p.arguments(false)
		}
		node.Body = p.block()
		node.Span = p.spanFrom(start)
		return node
	}
	node := FunctionDef{Decorators: decorators, Async: p.accept("async")}
	p.expect("def")
	node.Name, node.TypeParams = p.ident(), p.typeParams()
	p.expect("(")
	node.Params, node.Returns, node.Body = p.parameters(")"), p.expressionAfter("->"), p.block()
	node.Span = p.spanFrom(start)
	return p.nodes.functions.add(node)
}

// signature is what the parameters so far allow of the next one.
type signature struct {
	kind         ParamKind // of a parameter without stars; VarKeyword when no more may come
	afterSlash   bool
	afterDefault bool
	needsName    bool // after a bare "*"
}

// parameters reads up to and including closer, which is ")" for a function and ":" for a lambda.
func (p *parser) parameters(closer string) []*Param {
	params := &p.nodes.paramLists
	list, state := params.start(), signature{kind: PositionalOrKeyword}
	for more := true; more && !p.at(closer); more = p.accept(",") {
		switch {
		case state.kind == VarKeyword:
			fail(p.offset(), "a parameter follows the one with '**'")
		case p.at("/") && state.kind == PositionalOrKeyword && !state.afterSlash && params.start() > list:
			p.advance()
			state.afterSlash = true
			for _, param := range params.pending[list:] {
				param.Kind = PositionalOnly
			}
		case p.at("*") && state.kind == PositionalOrKeyword:
			p.advance()
			state.kind, state.needsName = KeywordOnly, p.at(",")
			if !state.needsName {
				params.push(p.parameter(VarPositional, closer))
			}
		case p.at("**") && !state.needsName:
			p.advance()
			state.kind = VarKeyword
			params.push(p.parameter(VarKeyword, closer))
		default:
			param := p.parameter(state.kind, closer)
			param.Default = p.expressionAfter("=")
			if param.Default == nil && state.afterDefault && state.kind != KeywordOnly {
				failAt(param.Name, "the parameter %s has no default, but follows one that has")
			}
			state.afterDefault, state.needsName = param.Default != nil, false
			params.push(param)
		}
	}
	if state.needsName {
		p.expected("a parameter after '*'")
	}
	p.closeList(closer)
	return params.take(list)
}

func (p *parser) parameter(kind ParamKind, closer string) *Param {
	param := Param{Kind: kind, Name: p.ident()}
	switch {
	case closer == ":" || !p.accept(":"):
	case kind == VarPositional:
		param.Annotation = p.starExpression()
	default:
		param.Annotation = p.expression()
	}
	param.Span = p.spanFrom(param.Name.Span.Start)
	return p.nodes.params.add(param)
}

// typeParams reads the brackets after the name of a definition, if there are any.
func (p *parser) typeParams() []*TypeParam {
	if !p.accept("[") {
		return nil
	}
	params := []*TypeParam{p.typeParam()}
	for p.accept(",") && !p.at("]") {
		param := p.typeParam()
		if param.Default == nil && params[len(params)-1].Default != nil {
			failAt(param.Name, "the type parameter %s has no default, but follows one that has")
		}
		params = append(params, param)
	}
	p.closeList("]")
	return params
}

func (p *parser) typeParam() *TypeParam {
	start, param := p.offset(), &TypeParam{}
	if p.at("*") || p.at("**") {
		param.Stars = p.text()
		p.advance()
	}
	param.Name = p.ident()
	if param.Stars == "" {
		param.Bound = p.expressionAfter(":")
	}
	switch {
	case !p.accept("="):
	case param.Stars == "*":
		param.Default = p.starExpression()
	default:
		param.Default = p.expression()
	}
	param.Span = p.spanFrom(start)
	return param
}
