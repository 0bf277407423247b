package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// Container stands for every list, tuple, set or dict that one place in the program makes.
type Container struct {
	Site    Site
	Mapping bool
	// Open is set for a mapping that can have keys beside its entries and its parts'.
	Open bool
	// Declared is set for one that an annotation describes and no expression makes.
	Declared bool
	// Keywords is set for the **kwargs that a function gets from the call at Site.
	Keywords bool
	// Inspected is set if the program, or code that is not followed, can see which keys it has.
	Inspected bool

	// entries holds a mapping's *Entry values.
	entries cell
	// parts holds a *cell for each **part of a mapping, with the mappings that the part can be.
	parts cell
	// taken are the keys of its parts that named parameters have taken.
	taken []string
	// elements are a sequence's first values, and rest is all that has no known position or key.
	elements []cell
	rest     cell
}

// Entry is one place that gives a mapping a key.
type Entry struct {
	Key string
	// Site is the key's place: a string literal or a keyword. Node is the value's expression, if any.
	Site Site
	Node pysyntax.Expr
	// Doubtful is set if the key may be gone again, or may be another, when the mapping is used.
	Doubtful bool
	// Fixed is set if changing the key at Site would not do: it is computed, or the program also looks it up.
	Fixed bool

	values cell
}

// Values returns what the entry can hold.
func (e *Entry) Values() Values { return e.values.values }

// Entries yields a mapping's own entries.
func (c *Container) Entries(yield func(*Entry) bool) {
	for _, entry := range c.entries.values {
		if !yield(entry.(*Entry)) {
			return
		}
	}
}

// Parts yields, for each mapping that was merged into this one, the values that it can be.
func (c *Container) Parts(yield func(Values) bool) {
	for _, value := range c.parts.values {
		part, isPart := value.(*cell)
		if !isPart { // the parts did not all fit into their cell
			yield(unknown)
			return
		}
		if !yield(part.values) {
			return
		}
	}
}

// Takes reports whether a named parameter has taken that key from the container's parts.
func (c *Container) Takes(key string) bool { return slices.Contains(c.taken, key) }

// Unkeyed returns the elements of a sequence, or the values of a mapping that have no known key.
func (c *Container) Unkeyed() Values {
	values := c.rest.values
	for i := range c.elements {
		values = union(values, c.elements[i].values)
	}
	return values
}

func (p *pass) container(node pysyntax.Node, part any, mapping bool) *Container {
	type kind struct {
		part    any
		mapping bool
	}
	return once(p, node, kind{part, mapping}, func() *Container {
		return &Container{Site: p.site(pysyntax.SpanOf(node)), Mapping: mapping}
	})
}

// sequenceOf returns a sequence of any number of such elements.
func (p *pass) sequenceOf(node pysyntax.Node, elements Values) Values {
	container := p.container(node, nil, false)
	p.write(&container.rest, elements, node)
	return Values{container}
}

// tupleOf returns a sequence with these elements in this order.
func (p *pass) tupleOf(node pysyntax.Node, elements ...Values) *Container {
	container := p.container(node, len(elements), false)
	if container.elements == nil {
		container.elements = make([]cell, len(elements))
	}
	for i, values := range elements {
		p.write(&container.elements[i], values, node)
	}
	return container
}

func (p *pass) sequence(node pysyntax.Expr, exprs []pysyntax.Expr) Values {
	var placed []Values
	var rest Values
	for i, expr := range exprs {
		star, isStar := expr.(*pysyntax.Starred)
		switch {
		case isStar:
			rest = p.union(rest, p.iterate(p.eval(star.Value), star))
		case len(placed) < i:
			rest = p.union(rest, p.eval(expr))
		default:
			placed = append(placed, p.eval(expr))
		}
	}
	container := p.tupleOf(node, placed...)
	p.write(&container.rest, rest, node)
	return Values{container}
}

func (p *pass) dict(e *pysyntax.Dict) Values {
	container := p.container(e, nil, true)
	for i, key := range e.Keys {
		if key == nil {
			p.extend(container, p.eval(e.Values[i]), e.Values[i])
		} else {
			p.setKey(container, key, p.eval(key), Argument{Node: e.Values[i], Values: p.eval(e.Values[i])})
		}
	}
	return Values{container}
}

// setKey does mapping[key] = value.
func (p *pass) setKey(c *Container, keyNode pysyntax.Expr, keys Values, value Argument) {
	for _, key := range keys {
		text, isText := key.(Text)
		if !isText {
			c.Open = true
			p.write(&c.rest, value.Values, keyNode)
			continue
		}
		value.Name, value.Site = text.Node.Value(), p.site(pysyntax.SpanOf(keyNode))
		entry := p.setEntry(c, keyNode, value)
		entry.Fixed = entry.Fixed || pysyntax.Expr(text.Node) != keyNode
		entry.Doubtful = entry.Doubtful || len(keys) > 1
	}
}

// setEntry gives a mapping the key that an argument names. at stands for the place.
func (p *pass) setEntry(c *Container, at pysyntax.Node, value Argument) *Entry {
	type slot struct {
		container *Container
		key       string
	}
	entry := once(p, at, slot{c, value.Name}, func() *Entry {
		entry := &Entry{Key: value.Name, Site: value.Site, Node: value.Node}
		p.write(&c.entries, Values{entry}, at)
		return entry
	})
	p.write(&entry.values, value.Values, at)
	return entry
}

// extend adds the contents of other containers, as list.extend and dict.update do.
func (p *pass) extend(c *Container, others Values, at pysyntax.Node) {
	if !c.Mapping {
		p.write(&c.rest, p.iterate(others, at), at)
		return
	}
	part := once(p, at, c, newCell)
	p.write(part, others, at)
	p.write(&c.parts, Values{part}, at)
}
