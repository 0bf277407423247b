package pysyntax

// FunctionDef is a def statement.
type FunctionDef struct {
	Span       Span
	Async      bool
	Decorators []Expr
	Name       Ident
	TypeParams []*TypeParam
	Params     []*Param
	Returns    Expr
	Body       []Stmt
}

// ParamKind says how an argument reaches a parameter.
type ParamKind uint8

// The kinds of parameters, in the order in which they stand.
const (
	PositionalOnly ParamKind = iota
	PositionalOrKeyword
	VarPositional // *args
	KeywordOnly
	VarKeyword // **kwargs
)

// Param is a parameter. Its span covers the name and the annotation.
type Param struct {
	Span       Span
	Kind       ParamKind
	Name       Ident
	Annotation Expr
	Default    Expr
}

// TypeParam is T, *Ts or **P in the brackets after the name of a function, a class or a type.
type TypeParam struct {
	Span    Span
	Stars   string
	Name    Ident
	Bound   Expr
	Default Expr
}

// ClassDef is a class statement.
type ClassDef struct {
	Span       Span
	Decorators []Expr
	Name       Ident
	TypeParams []*TypeParam
	Bases      []Expr
	Keywords   []*Keyword
	Body       []Stmt
}

// ExprStmt is an expression that stands alone.
type ExprStmt struct {
	Span  Span
	Value Expr
}

// Assign is a = b = value.
type Assign struct {
	Span    Span
	Targets []Expr
	Value   Expr
}

// AugAssign is target += value. Op is the operator without its "=".
type AugAssign struct {
	Span   Span
	Target Expr
	Op     string
	Value  Expr
}

// AnnAssign is target: annotation = value, where the value is optional.
type AnnAssign struct {
	Span       Span
	Target     Expr
	Annotation Expr
	Value      Expr
}

// TypeAlias is type Name[T] = value.
type TypeAlias struct {
	Span       Span
	Name       Ident
	TypeParams []*TypeParam
	Value      Expr
}

// Return is a return statement.
type Return struct {
	Span  Span
	Value Expr
}

// Delete is a del statement.
type Delete struct {
	Span    Span
	Targets []Expr
}

// Raise is raise exc from cause.
type Raise struct {
	Span       Span
	Exc, Cause Expr
}

// Assert is assert test, msg.
type Assert struct {
	Span      Span
	Test, Msg Expr
}

// Import is import a.b as c, d.
type Import struct {
	Span  Span
	Names []*Alias
}

// ImportFrom is from ..module import names. Level counts the dots. Module.Name is dotted, or "".
type ImportFrom struct {
	Span   Span
	Level  int
	Module Ident
	Names  []*Alias
}

// Alias is one thing that is imported. Name.Name may be dotted, or "*".
type Alias struct {
	Span     Span
	Name, As Ident
}

// Global is a global or a nonlocal statement.
type Global struct {
	Span     Span
	Nonlocal bool
	Names    []Ident
}

// Pass is a pass statement.
type Pass struct{ Span Span }

// Break is a break statement.
type Break struct{ Span Span }

// Continue is a continue statement.
type Continue struct{ Span Span }

// If is an if statement. An elif is an If that stands alone in Else.
type If struct {
	Span       Span
	Test       Expr
	Body, Else []Stmt
}

// While is a while loop.
type While struct {
	Span       Span
	Test       Expr
	Body, Else []Stmt
}

// For is a for loop.
type For struct {
	Span         Span
	Async        bool
	Target, Iter Expr
	Body, Else   []Stmt
}

// With is a with statement.
type With struct {
	Span  Span
	Async bool
	Items []*WithItem
	Body  []Stmt
}

// WithItem is value as target.
type WithItem struct {
	Span          Span
	Value, Target Expr
}

// Try is a try statement. Star says that its handlers are except*.
type Try struct {
	Span          Span
	Star          bool
	Body          []Stmt
	Handlers      []*ExceptHandler
	Else, Finally []Stmt
}

// ExceptHandler is except Type as name.
type ExceptHandler struct {
	Span Span
	Type Expr
	Name Ident
	Body []Stmt
}

// Match is a match statement.
type Match struct {
	Span    Span
	Subject Expr
	Cases   []*MatchCase
}

// MatchCase is case pattern if guard.
type MatchCase struct {
	Span    Span
	Pattern Pattern
	Guard   Expr
	Body    []Stmt
}
