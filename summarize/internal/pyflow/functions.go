package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// function is one of the program's functions or lambdas.
type function struct {
	unit *unit
	// node is a pysyntax.FunctionDef or a pysyntax.Lambda.
	node       pysyntax.Node
	parameters []*parameter
	// results is what it returns, and declaredResults what its annotation says.
	results, declaredResults cell
	// class is set for a method.
	class  *class
	kind   methodKind
	called bool
}

type methodKind uint8

const (
	plainMethod methodKind = iota
	staticMethod
	classMethod
	propertyMethod
)

type parameter struct {
	node                       *pysyntax.Param
	passed, declared, defaults cell
}

// boundMethod is a method with the instance or class that it gets first.
type boundMethod struct {
	function *function
	self     Value
}

func (p *pass) declareFunction(node pysyntax.Node, params []*pysyntax.Param) *function {
	f := once(p, node, nil, func() *function {
		f := &function{node: node, unit: p.follower.newUnit(p.unit.file, p.scope)}
		f.unit.function = f
		for _, param := range params {
			f.parameters = append(f.parameters, &parameter{node: param})
		}
		return f
	})
	for _, parameter := range f.parameters {
		p.write(&parameter.declared, p.annotation(parameter.node.Annotation), node)
		p.write(&parameter.defaults, p.eval(parameter.node.Default), node)
	}
	return f
}

// defineFunction binds the function's name. A decorator is taken to keep what the function does.
func (p *pass) defineFunction(s *pysyntax.FunctionDef) {
	f := p.declareFunction(s, s.Params)
	f.class = p.scope.class
	declared := p.annotation(s.Returns)
	p.write(&f.declaredResults, declared, s)
	p.write(&f.results, declared, s)
	isSetter := false
	for _, decorator := range s.Decorators {
		if attribute, isAttribute := decorator.(*pysyntax.Attribute); isAttribute && slices.Contains([]string{"setter", "deleter"}, attribute.Attr.Name) {
			isSetter = true
			continue
		}
		for _, value := range p.eval(decorator) {
			switch value {
			case outside("staticmethod"):
				f.kind = staticMethod
			case outside("classmethod"):
				f.kind = classMethod
			case outside("property"), outside("functools.cached_property"):
				f.kind = propertyMethod
			}
		}
	}
	if f.class != nil && f.kind != staticMethod && len(f.parameters) > 0 {
		p.write(&f.parameters[0].passed, Values{f.bindTo(instance{f.class}).self}, s)
	}
	if !isSetter {
		p.bind(s.Name.Name, Values{f}, s)
	} else if f.class != nil && len(f.parameters) > 1 {
		f.called = true
		p.write(&f.parameters[1].passed, p.read(f.class.field(s.Name.Name)), s)
	}
}

func (f *function) bindTo(self instance) boundMethod {
	if f.kind == classMethod {
		return boundMethod{f, self.class}
	}
	return boundMethod{f, self}
}

// assumeCalled gives the parameters of a function that the program never calls what any caller could pass.
func (f *follower) assumeCalled(function *function) {
	for _, parameter := range function.parameters {
		if !function.called && len(parameter.passed.values) == 0 {
			site := Site{File: function.unit.file, Span: parameter.node.Span}
			f.grow(&parameter.passed, union(unknown, parameter.defaults.values.without(None)), site)
		}
	}
}

func (p *pass) functionBody(f *function) {
	for _, parameter := range f.parameters {
		node, values := parameter.node, p.read(&parameter.passed)
		declared := p.read(&parameter.declared)
		switch {
		case node.Kind == pysyntax.VarPositional && len(declared) > 0:
			values = p.union(values, p.sequenceOf(node, declared))
		case node.Kind != pysyntax.VarKeyword:
			values = p.asDeclared(values, declared, node)
		}
		p.bind(node.Name.Name, values, node)
	}
	switch node := f.node.(type) {
	case *pysyntax.FunctionDef:
		p.block(node.Body)
	case *pysyntax.Lambda:
		p.returnValues(p.eval(node.Body), node.Body, node)
	}
}

func (p *pass) returnValues(values Values, expr pysyntax.Expr, at pysyntax.Node) {
	if f := p.unit.function; f != nil {
		p.write(&f.results, p.asDeclared(values, p.read(&f.declaredResults), expr), at)
	}
}

// yield makes the function return a sequence of all that it yields.
func (p *pass) yield(e *pysyntax.Yield) {
	values := p.eval(e.Value)
	if e.From {
		values = p.iterate(values, e)
	}
	if f := p.unit.function; f != nil {
		p.write(&f.results, p.sequenceOf(f.node, values), e)
	}
}

// callFunction hands the arguments to a function's parameters, and returns its results.
func (p *pass) callFunction(f *function, self Value, args *Arguments, at pysyntax.Node) Values {
	f.called = true
	if !f.unit.started {
		p.follower.enqueue(f.unit)
	}
	positional := args.Positional
	if self != nil {
		positional = append([]Argument{{Values: Values{self}}}, positional...)
	}
	var starred Values
	for _, star := range args.Starred {
		starred = p.union(starred, p.iterate(star.Values, star.Node))
	}
	for _, parameter := range f.parameters {
		var values Values
		switch kind := parameter.node.Kind; {
		case kind == pysyntax.VarKeyword:
			values = Values{p.remainingKeywords(f, args, at)}
		case kind == pysyntax.VarPositional:
			rest := p.tupleOf(at, valuesOf(positional)...)
			p.write(&rest.rest, starred, at)
			values, positional = Values{rest}, nil
		case kind != pysyntax.KeywordOnly && len(positional) > 0:
			values, positional = positional[0].Values, positional[1:]
		case kind != pysyntax.KeywordOnly:
			values = p.union(p.keywordFor(parameter, args), starred)
		default:
			values = p.keywordFor(parameter, args)
		}
		p.write(&parameter.passed, values, at)
	}
	return p.read(&f.results)
}

func valuesOf(arguments []Argument) []Values {
	values := make([]Values, len(arguments))
	for i, argument := range arguments {
		values[i] = argument.Values
	}
	return values
}

// keywordFor returns what a parameter gets by name, or else by default.
func (p *pass) keywordFor(parameter *parameter, args *Arguments) Values {
	name := parameter.node.Name.Name
	for _, keyword := range args.Keywords {
		if keyword.Name == name {
			return keyword.Values
		}
	}
	return p.withSpread(p.read(&parameter.defaults), args, name)
}

// withSpread adds to values what a call's **mappings can have under a key.
func (p *pass) withSpread(values Values, args *Arguments, key string) Values {
	for _, spread := range args.Spread {
		for _, mapping := range spread.Values {
			if container, isContainer := mapping.(*Container); isContainer {
				values = p.union(values, p.valueAt(container, key))
			} else {
				values = p.union(values, unknown)
			}
		}
	}
	return values
}

// remainingKeywords returns the **kwargs that a function gets from one call.
func (p *pass) remainingKeywords(f *function, args *Arguments, at pysyntax.Node) *Container {
	kwargs := p.container(at, f, true)
	if !kwargs.Keywords {
		kwargs.Keywords = true
		for _, parameter := range f.parameters {
			if kind := parameter.node.Kind; kind == pysyntax.PositionalOrKeyword || kind == pysyntax.KeywordOnly {
				kwargs.taken = append(kwargs.taken, parameter.node.Name.Name)
			}
		}
	}
	p.fill(kwargs, args, at)
	return kwargs
}

// fill gives a mapping the keyword arguments of a call.
func (p *pass) fill(mapping *Container, args *Arguments, at pysyntax.Node) {
	for _, keyword := range args.Keywords {
		if !mapping.Takes(keyword.Name) {
			p.setEntry(mapping, at, keyword)
		}
	}
	for _, spread := range args.Spread {
		p.extend(mapping, spread.Values, spread.Node)
	}
}
