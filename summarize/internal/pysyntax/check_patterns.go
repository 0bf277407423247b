package pysyntax

import (
	"slices"
	"strconv"
)

func checkCases(cases []*MatchCase) {
	for i, matchCase := range cases {
		mayMatchAll := matchCase.Guard != nil || i == len(cases)-1
		requireDistinct(checkPattern(matchCase.Pattern, mayMatchAll), itself, "a pattern assigns to %s twice")
	}
}

func itself(name Ident) Ident { return name }

// checkPattern returns the names that a pattern binds. mayMatchAll says that nothing after it would
// become unreachable.
func checkPattern(pattern Pattern, mayMatchAll bool) []Ident {
	var names []Ident
	switch n := pattern.(type) {
	case *MatchStar:
		fail(n.Span.Start, misplacedStar)
	case *MatchOr:
		return checkAlternatives(n, mayMatchAll)
	case *MatchAs:
		switch {
		case n.Pattern != nil:
			names = checkPattern(n.Pattern, mayMatchAll)
		case !mayMatchAll:
			fail(n.Span.Start, "this pattern matches everything, so those after it are never tried")
		}
	case *MatchSequence:
		return checkSequence(n)
	case *MatchMapping:
		requireDistinct(n.Keys, literalKey, "a pattern has the key %s twice")
		names = checkParts(n.Patterns)
	case *MatchClass:
		requireDistinct(n.Attrs, itself, "a pattern has the attribute %s twice")
		names = checkParts(n.Patterns)
	}
	if name := BoundName(pattern); name.Name != "" {
		names = append(names, name)
	}
	return names
}

func checkParts(patterns []Pattern) []Ident {
	var names []Ident
	for _, pattern := range patterns {
		names = append(names, checkPattern(pattern, true)...)
	}
	return names
}

func checkSequence(n *MatchSequence) []Ident {
	var names []Ident
	afterStar := false
	for _, pattern := range n.Patterns {
		star, starred := pattern.(*MatchStar)
		switch {
		case !starred:
			names = append(names, checkPattern(pattern, true)...)
		case afterStar:
			fail(n.Span.Start, "a pattern has more than one starred name")
		case star.Name.Name != "":
			names = append(names, star.Name)
		}
		afterStar = afterStar || starred
	}
	return names
}

func checkAlternatives(n *MatchOr, mayMatchAll bool) []Ident {
	first := checkPattern(n.Patterns[0], false)
	for i := 1; i < len(n.Patterns); i++ {
		names := checkPattern(n.Patterns[i], mayMatchAll && i == len(n.Patterns)-1)
		if !slices.Equal(sortedNames(first), sortedNames(names)) {
			fail(n.Patterns[i].span().Start, "the alternatives of a pattern bind different names")
		}
	}
	return first
}

func sortedNames(idents []Ident) []string {
	names := make([]string, len(idents))
	for i, ident := range idents {
		names[i] = ident.Name
	}
	slices.Sort(names)
	return names
}

// literalKey spells a key of a mapping pattern. Equal numbers that are written differently pass as distinct.
func literalKey(key Expr) Ident {
	switch key := key.(type) {
	case *Constant:
		return Ident{Span: key.Span, Name: key.Text}
	case *Str:
		if key.Bytes {
			return Ident{Span: key.Span, Name: "b" + strconv.Quote(key.Value())}
		}
		return Ident{Span: key.Span, Name: strconv.Quote(key.Value())}
	}
	return Ident{}
}
