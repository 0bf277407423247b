package pysyntax

import (
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// Context says whether an expression is read, assigned to or deleted.
type Context uint8

// The contexts.
const (
	Load Context = iota
	Store
	Del
)

// Name is a variable.
type Name struct {
	Span Span
	ID   string
	Ctx  Context
}

// Attribute is value.attr.
type Attribute struct {
	Span  Span
	Value Expr
	Attr  Ident
	Ctx   Context
}

// Subscript is value[index]. Several indexes are one Tuple.
type Subscript struct {
	Span         Span
	Value, Index Expr
	Ctx          Context
}

// Slice is lower:upper:step.
type Slice struct {
	Span               Span
	Lower, Upper, Step Expr
}

// Call is a call. Args also holds each *args, as a Starred, and Keywords each **kwargs.
type Call struct {
	Span     Span
	Func     Expr
	Args     []Expr
	Keywords []*Keyword
}

// Keyword is name=value, or **value, which has no name.
type Keyword struct {
	Span  Span
	Name  Ident
	Value Expr
}

// Starred is *value.
type Starred struct {
	Span  Span
	Value Expr
}

// Constant is a number, None, True, False or "...", as it is written.
type Constant struct {
	Span Span
	Text string
}

// Str is one string or bytes literal, or several side by side.
type Str struct {
	Span     Span
	Bytes    bool
	Literals []pytoken.Token
}

// Value returns the text that the literals stand for.
func (s *Str) Value() string {
	if len(s.Literals) == 1 {
		return s.Literals[0].Value()
	}
	var value strings.Builder
	for _, literal := range s.Literals {
		value.WriteString(literal.Value())
	}
	return value.String()
}

// FString is an f-string or, with Template, a t-string, and the literals beside it. The text
// between its fields is not kept.
type FString struct {
	Span     Span
	Template bool
	Fields   []*Field
}

// Field is {value!conversion:spec} in an FString. Spec has the fields inside the format spec.
// Echo says that the field is {value=}, which prints its own source.
type Field struct {
	Span       Span
	Value      Expr
	Echo       bool
	Conversion string
	Spec       []*Field
}

// Tuple is a tuple, with or without parentheses.
type Tuple struct {
	Span Span
	Elts []Expr
}

// List is [a, b].
type List struct {
	Span Span
	Elts []Expr
}

// Set is {a, b}.
type Set struct {
	Span Span
	Elts []Expr
}

// Dict is {key: value}. The key of a **value is nil.
type Dict struct {
	Span         Span
	Keys, Values []Expr
}

// CompKind says what a Comp builds.
type CompKind uint8

// The kinds of comprehensions.
const (
	ListComp CompKind = iota
	SetComp
	DictComp
	GeneratorExp
)

// Comp is a comprehension or a generator expression. Only a DictComp has a Key, and Elt is its value.
type Comp struct {
	Span     Span
	Kind     CompKind
	Key, Elt Expr
	Clauses  []*CompClause
}

// CompClause is for target in iter, with the conditions after it.
type CompClause struct {
	Span         Span
	Async        bool
	Target, Iter Expr
	Ifs          []Expr
}

// BoolOp is a and b and c, or the same with or.
type BoolOp struct {
	Span   Span
	Op     string
	Values []Expr
}

// BinOp is left + right, for any operator of arithmetic or of bits.
type BinOp struct {
	Span  Span
	Left  Expr
	Op    string
	Right Expr
}

// UnaryOp is not, -, + or ~ before an operand.
type UnaryOp struct {
	Span    Span
	Op      string
	Operand Expr
}

// Compare is left < a <= b. Ops also has "in", "not in", "is" and "is not".
type Compare struct {
	Span        Span
	Left        Expr
	Ops         []string
	Comparators []Expr
}

// IfExp is body if test else other.
type IfExp struct {
	Span             Span
	Body, Test, Else Expr
}

// NamedExpr is target := value.
type NamedExpr struct {
	Span   Span
	Target *Name
	Value  Expr
}

// Lambda is lambda params: body.
type Lambda struct {
	Span   Span
	Params []*Param
	Body   Expr
}

// Await is await value.
type Await struct {
	Span  Span
	Value Expr
}

// Yield is yield value, or yield from value.
type Yield struct {
	Span  Span
	From  bool
	Value Expr
}
