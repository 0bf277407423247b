package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// scope holds the variables of a module, a function, a class body or a comprehension.
type scope struct {
	unit      *unit
	parent    *scope
	variables map[string]*variable
	// class is set for a class's body, whose variables its methods do not see.
	class *class
	// comprehension is set for a scope that passes an assignment with := on to its parent.
	comprehension bool
	// stars are the modules of a module's star imports.
	stars cell
	// lazyAnnotations is set for a module that imports annotations from __future__.
	lazyAnnotations bool
}

// variable is a name in a scope.
type variable struct {
	scope *scope
	// now is what its own unit sees at this point of the pass.
	now assignment
	// ever holds all that is ever assigned, which is what other units see.
	ever cell
	// bound is set once any statement assigns it, and shared if one in another unit does.
	bound, shared bool
}

// assignment is a variable's values, and the tick of the pass at which it got them; 0 for not yet.
type assignment struct {
	values Values
	tick   int
}

func (s *scope) variable(name string) *variable {
	v := s.variables[name]
	if v == nil {
		if s.variables == nil {
			s.variables = map[string]*variable{}
		}
		v = &variable{scope: s}
		s.variables[name] = v
	}
	return v
}

// forget drops what the last pass assigned.
func (s *scope) forget() {
	for _, v := range s.variables {
		if v.scope == s {
			v.now = assignment{}
		}
	}
}

func (s *scope) module() *scope {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

// find returns the variable that a name means here, or nil.
func (s *scope) find(name string) *variable {
	for outer := s; outer != nil; outer = outer.parent {
		v := outer.variables[name]
		isHidden := outer.class != nil && outer.unit != s.unit
		if v != nil && v.bound && !isHidden {
			return v
		}
	}
	return nil
}

// bind assigns values to a name in the current scope.
func (p *pass) bind(name string, values Values, at pysyntax.Node) {
	v := p.scope.variable(name)
	v.bound = true
	p.write(&v.ever, values, at)
	if v.scope.unit == p.unit {
		p.flow.set(v, values)
	}
}

// declareOuter handles global and nonlocal.
func (p *pass) declareOuter(stmt *pysyntax.Global) {
	if p.scope.parent == nil {
		return
	}
	for _, name := range stmt.Names {
		var v *variable
		if stmt.Nonlocal {
			v = p.scope.parent.find(name.Name)
		} else {
			v = p.scope.module().variable(name.Name)
		}
		if v == nil {
			continue
		}
		p.scope.variable(name.Name)
		p.scope.variables[name.Name] = v
		if !v.shared {
			v.shared, v.bound = true, true
			p.follower.enqueue(v.scope.unit)
		}
	}
}

// load returns the values of a variable at this point.
func (p *pass) load(v *variable) Values {
	if v.scope.unit != p.unit || v.shared || v.now.tick == 0 {
		return p.read(&v.ever)
	}
	values := v.now.values
	for _, l := range p.flow.loops {
		if v.now.tick < l.startTick {
			carried := once(p, l.node, v, newCell)
			if !slices.Contains(l.readEarly, v) {
				l.readEarly = append(l.readEarly, v)
			}
			values = union(values, p.read(carried))
		}
	}
	return values
}
