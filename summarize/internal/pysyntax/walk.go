package pysyntax

import "strings"

// Inspect calls visit with node and, unless that returns false, inspects each of its children.
func Inspect(node Node, visit func(Node) bool) {
	var descend func(Node)
	descend = func(node Node) {
		if visit(node) {
			Children(node, descend)
		}
	}
	descend(node)
}

// Children calls visit with each node directly under node, and never with nil. They come in the
// order of the source, except that all of a call's Args come before its Keywords.
func Children(node Node, visit func(Node)) {
	switch n := node.(type) {
	case *Module:
		visitAll(visit, n.Body)
	case *FunctionDef:
		visitAll(visit, n.Decorators)
		visitAll(visit, n.TypeParams)
		visitAll(visit, n.Params)
		visitPresent(visit, n.Returns)
		visitAll(visit, n.Body)
	case *Param:
		visitPresent(visit, n.Annotation, n.Default)
	case *TypeParam:
		visitPresent(visit, n.Bound, n.Default)
	case *ClassDef:
		visitAll(visit, n.Decorators)
		visitAll(visit, n.TypeParams)
		visitAll(visit, n.Bases)
		visitAll(visit, n.Keywords)
		visitAll(visit, n.Body)
	case *ExprStmt:
		visitPresent(visit, n.Value)
	case *Assign:
		visitAll(visit, n.Targets)
		visitPresent(visit, n.Value)
	case *AugAssign:
		visitPresent(visit, n.Target, n.Value)
	case *AnnAssign:
		visitPresent(visit, n.Target, n.Annotation, n.Value)
	case *TypeAlias:
		visitAll(visit, n.TypeParams)
		visitPresent(visit, n.Value)
	case *Return:
		visitPresent(visit, n.Value)
	case *Delete:
		visitAll(visit, n.Targets)
	case *Raise:
		visitPresent(visit, n.Exc, n.Cause)
	case *Assert:
		visitPresent(visit, n.Test, n.Msg)
	case *Import:
		visitAll(visit, n.Names)
	case *ImportFrom:
		visitAll(visit, n.Names)
	case *If:
		visitPresent(visit, n.Test)
		visitAll(visit, n.Body)
		visitAll(visit, n.Else)
	case *While:
		visitPresent(visit, n.Test)
		visitAll(visit, n.Body)
		visitAll(visit, n.Else)
	case *For:
		visitPresent(visit, n.Target, n.Iter)
		visitAll(visit, n.Body)
		visitAll(visit, n.Else)
	case *With:
		visitAll(visit, n.Items)
		visitAll(visit, n.Body)
	case *WithItem:
		visitPresent(visit, n.Value, n.Target)
	case *Try:
		visitAll(visit, n.Body)
		visitAll(visit, n.Handlers)
		visitAll(visit, n.Else)
		visitAll(visit, n.Finally)
	case *ExceptHandler:
		visitPresent(visit, n.Type)
		visitAll(visit, n.Body)
	case *Match:
		visitPresent(visit, n.Subject)
		visitAll(visit, n.Cases)
	case *MatchCase:
		visitPresent(visit, n.Pattern, n.Guard)
		visitAll(visit, n.Body)
	case *Attribute:
		visitPresent(visit, n.Value)
	case *Subscript:
		visitPresent(visit, n.Value, n.Index)
	case *Slice:
		visitPresent(visit, n.Lower, n.Upper, n.Step)
	case *Call:
		visitPresent(visit, n.Func)
		visitAll(visit, n.Args)
		visitAll(visit, n.Keywords)
	case *Keyword:
		visitPresent(visit, n.Value)
	case *Starred:
		visitPresent(visit, n.Value)
	case *FString:
		visitAll(visit, n.Fields)
	case *Field:
		visitPresent(visit, n.Value)
		visitAll(visit, n.Spec)
	case *Tuple:
		visitAll(visit, n.Elts)
	case *List:
		visitAll(visit, n.Elts)
	case *Set:
		visitAll(visit, n.Elts)
	case *Dict:
		for i, key := range n.Keys {
			visitPresent(visit, key, n.Values[i])
		}
	case *Comp:
		visitPresent(visit, n.Key, n.Elt)
		visitAll(visit, n.Clauses)
	case *CompClause:
		visitPresent(visit, n.Target, n.Iter)
		visitAll(visit, n.Ifs)
	case *BoolOp:
		visitAll(visit, n.Values)
	case *BinOp:
		visitPresent(visit, n.Left, n.Right)
	case *UnaryOp:
		visitPresent(visit, n.Operand)
	case *Compare:
		visitPresent(visit, n.Left)
		visitAll(visit, n.Comparators)
	case *IfExp:
		visitPresent(visit, n.Body, n.Test, n.Else)
	case *NamedExpr:
		visitPresent(visit, n.Target, n.Value)
	case *Lambda:
		visitAll(visit, n.Params)
		visitPresent(visit, n.Body)
	case *Await:
		visitPresent(visit, n.Value)
	case *Yield:
		visitPresent(visit, n.Value)
	case *MatchValue:
		visitPresent(visit, n.Value)
	case *MatchSequence:
		visitAll(visit, n.Patterns)
	case *MatchMapping:
		for i, key := range n.Keys {
			visitPresent(visit, key, n.Patterns[i])
		}
	case *MatchClass:
		visitPresent(visit, n.Class)
		visitAll(visit, n.Patterns)
	case *MatchAs:
		visitPresent(visit, n.Pattern)
	case *MatchOr:
		visitAll(visit, n.Patterns)
	}
}

func visitPresent(visit func(Node), nodes ...Node) {
	for _, node := range nodes {
		if node != nil {
			visit(node)
		}
	}
}

func visitAll[T Node](visit func(Node), nodes []T) {
	for _, node := range nodes {
		visit(node)
	}
}

// BoundName returns the name that node itself assigns to or deletes, without looking at its
// children. For most nodes, that is no name.
func BoundName(node Node) Ident {
	switch n := node.(type) {
	case *Name:
		if n.Ctx != Load {
			return Ident{Span: n.Span, Name: n.ID}
		}
	case *Alias:
		if n.As.Name != "" || n.Name.Name == "*" {
			return n.As
		}
		first, _, _ := strings.Cut(n.Name.Name, ".")
		return Ident{Span: n.Span, Name: first}
	case *MatchMapping:
		return n.Rest
	case *FunctionDef:
		return n.Name
	case *ClassDef:
		return n.Name
	case *TypeAlias:
		return n.Name
	case *Param:
		return n.Name
	case *TypeParam:
		return n.Name
	case *ExceptHandler:
		return n.Name
	case *MatchAs:
		return n.Name
	case *MatchStar:
		return n.Name
	}
	return Ident{}
}
