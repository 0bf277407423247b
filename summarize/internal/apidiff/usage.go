package apidiff

import (
	"iter"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// markStateOnly moves the differences in input types that only a resource's get takes to the part
// State. Such a type describes outputs, and the output type of the same name is judged as one.
func (c *comparison) markStateOnly() {
	stateOnly := map[*api.Def]bool{}
	for _, d := range c.differences {
		if d.Part != Input || !d.New.IsType() {
			continue
		}
		if _, known := stateOnly[d.New]; !known {
			isInput := isUsedIn(c.old.Index, d.Old, Input) && isUsedIn(c.new.Index, d.New, Input)
			stateOnly[d.New] = !isInput && isUsedIn(c.new.Index, d.New, State)
		}
		if stateOnly[d.New] {
			d.Part = State
		}
	}
}

// isUsedIn reports whether that part of some resource, function or method leads to a nested type.
func isUsedIn(index api.Index, nested *api.Def, part Part) bool {
	for route := range Routes(index, nested) {
		if route.Part == part {
			return true
		}
	}
	return false
}

// Route is a way from a resource, function, method or config to a nested type.
type Route struct {
	From *api.Def
	Part Part
	// Members are those that lead to the type, outermost first.
	Members []*api.Member
}

// Path joins the members' names with dots.
func (r Route) Path() string {
	names := make([]string, len(r.Members))
	for i, member := range r.Members {
		names[i] = member.Keyword()
	}
	return strings.Join(names, ".")
}

// Routes yields the ways to a nested type, shortest first. It passes through each other type once.
func Routes(index api.Index, nested *api.Def) iter.Seq[Route] {
	return func(yield func(Route) bool) {
		seen := map[*api.Def]bool{nested: true}
		for pending := []Route{{From: nested}}; len(pending) > 0; pending = pending[1:] {
			inner := pending[0]
			ref := inner.From.Path()
			for _, user := range index.Users(ref) {
				for _, part := range []Part{Input, Output, State} {
					member := firstMention(part.of(user), ref)
					if member == nil || seen[user] {
						continue
					}
					route := Route{user, part, append([]*api.Member{member}, inner.Members...)}
					if user.IsType() {
						seen[user], pending = true, append(pending, route)
					} else if !yield(route) {
						return
					}
				}
			}
		}
	}
}

// firstMention returns the first member whose type mentions ref, or nil.
func firstMention(members []api.Member, ref string) *api.Member {
	for i := range members {
		for mentioned := range members[i].Type.Refs() {
			if mentioned == ref {
				return &members[i]
			}
		}
	}
	return nil
}
