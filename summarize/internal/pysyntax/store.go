package pysyntax

import "github.com/sdkregen/sdkregen/summarize/internal/pytoken"

// nodeStore allocates the most common nodes and lists in blocks. That makes a parse about twice as
// fast, and lets Check use the same memory for every statement.
type nodeStore struct {
	names      slab[Name]
	attributes slab[Attribute]
	subscripts slab[Subscript]
	calls      slab[Call]
	keywords   slab[Keyword]
	constants  slab[Constant]
	strs       slab[Str]
	tuples     slab[Tuple]
	params     slab[Param]
	functions  slab[FunctionDef]
	exprStmts  slab[ExprStmt]
	assigns    slab[Assign]
	returns    slab[Return]

	exprLists    lists[Expr]
	stmtLists    lists[Stmt]
	paramLists   lists[*Param]
	keywordLists lists[*Keyword]
	literalLists lists[pytoken.Token]
}

// reset lets new nodes overwrite all that there are.
func (s *nodeStore) reset() {
	for _, part := range []interface{ reset() }{
		&s.names, &s.attributes, &s.subscripts, &s.calls, &s.keywords, &s.constants, &s.strs, &s.tuples, &s.params, &s.functions,
		&s.exprStmts, &s.assigns, &s.returns, &s.exprLists, &s.stmtLists, &s.paramLists, &s.keywordLists, &s.literalLists,
	} {
		part.reset()
	}
}

// slab hands out parts of its newest block. Older blocks live on through the pointers into them.
type slab[T any] struct{ block []T }

func (s *slab[T]) reset() { s.block = s.block[:0] }

func (s *slab[T]) makeRoom(count int) {
	if len(s.block)+count > cap(s.block) {
		s.block = make([]T, 0, max(8, count, cap(s.block)*3/2))
	}
}

func (s *slab[T]) add(value T) *T {
	s.makeRoom(1)
	s.block = append(s.block, value)
	return &s.block[len(s.block)-1]
}

// lists builds lists that nest. Note start, push the items, and take them from start on.
type lists[T any] struct {
	pending []T
	done    slab[T]
}

func (l *lists[T]) reset() {
	l.pending = l.pending[:0]
	l.done.reset()
}

func (l *lists[T]) start() int { return len(l.pending) }

func (l *lists[T]) push(item T) { l.pending = append(l.pending, item) }

func (l *lists[T]) take(start int) []T {
	items := l.pending[start:]
	if len(items) == 0 {
		return nil
	}
	l.pending = l.pending[:start]
	l.done.makeRoom(len(items))
	from := len(l.done.block)
	l.done.block = append(l.done.block, items...)
	return l.done.block[from:len(l.done.block):len(l.done.block)]
}
