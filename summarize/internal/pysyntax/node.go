package pysyntax

// Span is a range of bytes in [Module.Source]. End is not part of it.
type Span struct{ Start, End int }

// Node is any part of the tree. All nodes are pointers, so they can be keys of a map.
type Node interface{ span() Span }

// SpanOf returns the span of any node.
func SpanOf(node Node) Span { return node.span() }

// Stmt is a node that is a statement.
type Stmt interface{ Node }

// Expr is a node that is an expression. One that the source leaves out is nil.
type Expr interface{ Node }

// Pattern is a node that is a pattern of a match statement.
type Pattern interface{ Node }

// Ident is a name that is no expression, such as that of an attribute, a parameter or a keyword
// argument. One that the source leaves out has the Name "".
type Ident struct {
	Span Span
	Name string
}

func (n *FunctionDef) span() Span   { return n.Span }
func (n *Param) span() Span         { return n.Span }
func (n *TypeParam) span() Span     { return n.Span }
func (n *ClassDef) span() Span      { return n.Span }
func (n *ExprStmt) span() Span      { return n.Span }
func (n *Assign) span() Span        { return n.Span }
func (n *AugAssign) span() Span     { return n.Span }
func (n *AnnAssign) span() Span     { return n.Span }
func (n *TypeAlias) span() Span     { return n.Span }
func (n *Return) span() Span        { return n.Span }
func (n *Delete) span() Span        { return n.Span }
func (n *Raise) span() Span         { return n.Span }
func (n *Assert) span() Span        { return n.Span }
func (n *Import) span() Span        { return n.Span }
func (n *ImportFrom) span() Span    { return n.Span }
func (n *Alias) span() Span         { return n.Span }
func (n *Global) span() Span        { return n.Span }
func (n *Pass) span() Span          { return n.Span }
func (n *Break) span() Span         { return n.Span }
func (n *Continue) span() Span      { return n.Span }
func (n *If) span() Span            { return n.Span }
func (n *While) span() Span         { return n.Span }
func (n *For) span() Span           { return n.Span }
func (n *With) span() Span          { return n.Span }
func (n *WithItem) span() Span      { return n.Span }
func (n *Try) span() Span           { return n.Span }
func (n *ExceptHandler) span() Span { return n.Span }
func (n *Match) span() Span         { return n.Span }
func (n *MatchCase) span() Span     { return n.Span }
func (n *Name) span() Span          { return n.Span }
func (n *Attribute) span() Span     { return n.Span }
func (n *Subscript) span() Span     { return n.Span }
func (n *Slice) span() Span         { return n.Span }
func (n *Call) span() Span          { return n.Span }
func (n *Keyword) span() Span       { return n.Span }
func (n *Starred) span() Span       { return n.Span }
func (n *Constant) span() Span      { return n.Span }
func (n *Str) span() Span           { return n.Span }
func (n *FString) span() Span       { return n.Span }
func (n *Field) span() Span         { return n.Span }
func (n *Tuple) span() Span         { return n.Span }
func (n *List) span() Span          { return n.Span }
func (n *Set) span() Span           { return n.Span }
func (n *Dict) span() Span          { return n.Span }
func (n *Comp) span() Span          { return n.Span }
func (n *CompClause) span() Span    { return n.Span }
func (n *BoolOp) span() Span        { return n.Span }
func (n *BinOp) span() Span         { return n.Span }
func (n *UnaryOp) span() Span       { return n.Span }
func (n *Compare) span() Span       { return n.Span }
func (n *IfExp) span() Span         { return n.Span }
func (n *NamedExpr) span() Span     { return n.Span }
func (n *Lambda) span() Span        { return n.Span }
func (n *Await) span() Span         { return n.Span }
func (n *Yield) span() Span         { return n.Span }
func (n *MatchValue) span() Span    { return n.Span }
func (n *MatchSequence) span() Span { return n.Span }
func (n *MatchStar) span() Span     { return n.Span }
func (n *MatchMapping) span() Span  { return n.Span }
func (n *MatchClass) span() Span    { return n.Span }
func (n *MatchAs) span() Span       { return n.Span }
func (n *MatchOr) span() Span       { return n.Span }
