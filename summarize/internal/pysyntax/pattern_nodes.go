package pysyntax

// MatchValue matches a literal, None, True, False or a dotted name.
type MatchValue struct {
	Span  Span
	Value Expr
}

// MatchSequence is [a, b], (a, b) or a, b.
type MatchSequence struct {
	Span     Span
	Patterns []Pattern
}

// MatchStar is *name in a sequence. It has no name if it is *_.
type MatchStar struct {
	Span Span
	Name Ident
}

// MatchMapping is {key: pattern, **rest}.
type MatchMapping struct {
	Span     Span
	Keys     []Expr
	Patterns []Pattern
	Rest     Ident
}

// MatchClass is Class(pattern, attr=pattern). The last len(Attrs) of the Patterns belong to Attrs.
type MatchClass struct {
	Span     Span
	Class    Expr
	Attrs    []Ident
	Patterns []Pattern
}

// MatchAs is pattern as name. A bare name has no Pattern, and _ has no Name either.
type MatchAs struct {
	Span    Span
	Pattern Pattern
	Name    Ident
}

// MatchOr is a | b.
type MatchOr struct {
	Span     Span
	Patterns []Pattern
}
