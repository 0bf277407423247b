package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// class is one of the program's classes.
type class struct {
	body  *scope
	bases cell
	// fields are the attributes that are assigned outside the body, as in self.x = y.
	fields map[string]*cell
	// fieldOrder are the annotated names of the body, which a dataclass takes by position.
	fieldOrder []string
}

// instance stands for every instance of a class.
type instance struct{ class *class }

// super is what super() gives in a method of a class.
type super struct{ class *class }

func (c *class) field(name string) *cell {
	if c.fields[name] == nil {
		c.fields[name] = newCell()
	}
	return c.fields[name]
}

func (p *pass) defineClass(s *pysyntax.ClassDef) {
	outer := p.scope
	c := once(p, s, nil, func() *class {
		c := &class{fields: map[string]*cell{}}
		c.body = &scope{unit: p.unit, parent: outer, class: c}
		return c
	})
	for _, decorator := range s.Decorators {
		p.eval(decorator)
	}
	for _, base := range s.Bases {
		p.write(&c.bases, p.eval(base), s)
	}
	for _, keyword := range s.Keywords {
		p.eval(keyword.Value)
	}
	c.body.forget()
	p.scope = c.body
	p.block(s.Body)
	p.scope = outer
	p.bind(s.Name.Name, Values{c}, s)
}

// lineage is a class with the classes that it inherits from, nearest first.
type lineage struct {
	own []*class
	sdk []sdkName
}

func (p *pass) lineageOf(c *class) lineage {
	l := lineage{own: []*class{c}}
	for i := 0; i < len(l.own); i++ {
		p.follower.workLeft -= i
		for _, base := range p.read(&l.own[i].bases) {
			own, isOwn := base.(*class)
			named, isSDK := base.(sdkName)
			switch {
			case isOwn && !slices.Contains(l.own, own):
				l.own = append(l.own, own)
			case isSDK && named.def != nil:
				l.sdk = append(l.sdk, named)
			}
		}
	}
	return l
}

// inBodies returns the nearest definition of a name in the classes' bodies.
func (p *pass) inBodies(classes []*class, name string) Values {
	for _, c := range classes {
		if v := c.body.variables[name]; v != nil && v.bound {
			return p.read(&v.ever)
		}
	}
	return nil
}

// bindAll turns the functions among a class's attributes into what an instance gets for them.
func (p *pass) bindAll(values Values, self instance) Values {
	var bound Values
	for _, value := range values {
		f, isFunction := value.(*function)
		switch {
		case !isFunction || f.kind == staticMethod:
			bound = p.union(bound, Values{value})
		case f.kind == propertyMethod:
			bound = p.union(bound, p.callFunction(f, self, &Arguments{}, f.node))
		default:
			bound = p.union(bound, Values{f.bindTo(self)})
		}
	}
	return bound
}

func (p *pass) method(self instance, name string) Values {
	return p.bindAll(p.inBodies(p.lineageOf(self.class).own, name), self)
}

func (p *pass) instanceAttribute(self instance, a access, read *Read) Values {
	l := p.lineageOf(self.class)
	values := p.bindAll(p.inBodies(l.own, a.name), self)
	for _, c := range l.own {
		values = p.union(values, p.read(c.field(a.name)))
	}
	if len(values) > 0 || len(l.sdk) == 0 {
		read.FromOther = true
		if a.name == "__dict__" || a.name == "__class__" {
			p.escape(Values{self}, a.at)
			return unknown
		}
		return values
	}
	for _, base := range l.sdk {
		values = p.union(values, p.objectAttribute(objectOf(base), a, read))
	}
	return values
}

func (p *pass) classAttribute(c *class, a access, read *Read) Values {
	l := p.lineageOf(c)
	values := p.read(c.field(a.name))
	for _, value := range p.inBodies(l.own, a.name) {
		if f, isFunction := value.(*function); isFunction && f.kind == classMethod {
			value = boundMethod{f, c}
		}
		values = p.union(values, Values{value})
	}
	if len(values) > 0 || len(l.sdk) == 0 {
		read.FromOther = true
		return values
	}
	return p.sdkAttribute(l.sdk[0], a, read)
}

func (p *pass) superAttribute(s super, a access, read *Read) Values {
	l := p.lineageOf(s.class)
	if values := p.bindAll(p.inBodies(l.own[1:], a.name), instance(s)); len(values) > 0 {
		return values
	}
	switch {
	case len(l.sdk) == 0:
		return Values{outside("pulumi.super")}
	case a.name == "__init__":
		return Values{l.sdk[0]}
	}
	return p.objectAttribute(objectOf(l.sdk[0]), a, read)
}

// objectOf returns an instance of one of the SDK's classes, or the result of one of its functions.
func objectOf(named sdkName) Object {
	if named.form == api.ArgsClass || named.form == api.DictVariant {
		return Object{named.def, named.form}
	}
	return Object{named.def, api.Itself}
}

func (p *pass) construct(c *class, args *Arguments, at pysyntax.Node) Values {
	self, l := instance{c}, p.lineageOf(c)
	switch initializer := p.method(self, "__init__"); {
	case len(initializer) > 0:
		p.callAll(initializer, args, at)
	case len(l.sdk) > 0:
		p.callAll(Values{l.sdk[0]}, args, at)
	default:
		p.fillFields(c, l, args, at)
	}
	return Values{self}
}

// fillFields does what the constructor of a dataclass, a NamedTuple or a Pydantic model does.
func (p *pass) fillFields(c *class, l lineage, args *Arguments, at pysyntax.Node) {
	var order []string
	for _, base := range slices.Backward(l.own) {
		order = append(order, base.fieldOrder...)
	}
	for i, argument := range args.Positional {
		if i < len(order) {
			p.write(c.field(order[i]), argument.Values, at)
		} else {
			p.escape(argument.Values, at)
		}
	}
	for _, keyword := range args.Keywords {
		p.write(c.field(keyword.Name), keyword.Values, at)
	}
	for _, star := range args.Starred {
		p.escape(star.Values, at)
	}
	if len(args.Spread) == 0 {
		return
	}
	for _, name := range order {
		p.write(c.field(name), p.withSpread(nil, args, name), at)
	}
}

// enter returns what a with statement binds.
func (p *pass) enter(managers Values, at pysyntax.Node) Values {
	var values Values
	for _, manager := range managers {
		switch m := manager.(type) {
		case instance:
			values = p.union(values, p.callWith(p.union(p.method(m, "__enter__"), p.method(m, "__aenter__")), at))
		case *Container: // a generator under contextlib.contextmanager
			values = p.union(values, p.allValues(m))
		default:
			values = p.union(values, unknown)
		}
	}
	return values
}
