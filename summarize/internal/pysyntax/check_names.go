package pysyntax

// debugName is a constant in Python, although it is no keyword.
const debugName = "__debug__"

// nameUse is a set of things that a scope has done with a name so far.
type nameUse uint8

const (
	isRead nameUse = 1 << iota
	isAssigned
	isImported
	isAnnotated
	isParameter
	isTypeParameter
	isGlobal
	isNonlocal
)

// nonlocal is a declaration, whose variable an outer function may also assign further down.
type nonlocal struct {
	name  Ident
	scope *scope
}

func (c *checker) trackNames(node Node) {
	switch n := node.(type) {
	case *Name:
		if n.Ctx == Load {
			c.scope.note(n.ID, isRead)
		}
	case *Alias:
		c.bind(BoundName(n), isImported)
		return
	case *AnnAssign:
		c.annotate(n)
	case *Global:
		for _, name := range n.Names {
			c.declare(name, n.Nonlocal)
		}
	case *Keyword:
		refuseDebug(n.Name)
	case *Attribute:
		if n.Ctx != Load {
			refuseDebug(n.Attr)
		}
	case *MatchClass:
		for _, attr := range n.Attrs {
			refuseDebug(attr)
		}
	}
	c.bind(BoundName(node), isAssigned)
}

func (s *scope) note(name string, use nameUse) {
	if s.names == nil {
		s.names = map[string]nameUse{}
	}
	s.names[name] |= use
}

func (c *checker) bind(name Ident, use nameUse) {
	if c.tracksNames && name.Name != "" {
		refuseDebug(name)
		c.scope.note(name.Name, use)
	}
}

func refuseDebug(name Ident) {
	if name.Name == debugName {
		failAt(name, "%s cannot be assigned to or deleted")
	}
}

func (c *checker) annotate(n *AnnAssign) {
	name := BoundName(n.Target)
	if name.Name == "" || name.Span.Start != n.Span.Start { // in parentheses, it is only assigned
		return
	}
	if c.scope.kind != moduleScope && c.scope.names[name.Name]&(isGlobal|isNonlocal) != 0 {
		failAt(name, "%s is global or nonlocal, so it cannot be annotated")
	}
	c.scope.note(name.Name, isAnnotated)
}

func (c *checker) declare(name Ident, asNonlocal bool) {
	use := isGlobal
	if asNonlocal {
		use = isNonlocal
		c.nonlocals = append(c.nonlocals, nonlocal{name: name, scope: c.scope})
	}
	c.scope.note(name.Name, use)
	switch uses := c.scope.names[name.Name]; {
	case uses&(isRead|isAssigned|isAnnotated|isParameter) != 0:
		failAt(name, "%s is used before it is declared global or nonlocal")
	case uses&isGlobal != 0 && uses&isNonlocal != 0:
		failAt(name, "%s is both global and nonlocal")
	}
}

func (c *checker) resolveNonlocals() {
	for _, declared := range c.nonlocals {
		if !declared.scope.parent.offersVariable(declared.name.Name) {
			failAt(declared.name, "no outer function has the nonlocal %s")
		}
	}
	c.nonlocals = c.nonlocals[:0]
}

// offersVariable reports whether a nonlocal declaration inside s finds its variable.
func (s *scope) offersVariable(name string) bool {
	for ; s != nil && s.kind != moduleScope; s = s.parent {
		switch uses := s.names[name]; {
		case s.kind == classScope:
			if name == "__class__" || name == "__classdict__" {
				return true
			}
		case uses&(isGlobal|isTypeParameter) != 0:
			return false
		case uses&^isRead != 0:
			return true
		}
	}
	return false
}
