package pyimpact

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// given is the inputs that one call or one dict has.
type given struct {
	// site is the call or the dict.
	site   pyflow.Site
	inputs []input
	// mappings are what it takes more inputs from: for each **spread, the values that this can be.
	mappings []pyflow.Values
	// unseen are the places through which it can have inputs that are unknown.
	unseen []pyflow.Site
	// asKeywords is set if the inputs become keyword arguments, and clear for the keys of a nested dict.
	asKeywords bool
	certain    bool
}

// input is one name that is given a value.
type input struct {
	name   string
	site   pyflow.Site
	node   pysyntax.Expr
	values pyflow.Values
	// spread is the **argument that brings it into a call, if any.
	spread *pyflow.Site
	// doubtful and fixed are as in pyflow.Entry.
	doubtful, fixed bool
	positional      bool
}

func inputOf(argument pyflow.Argument) input {
	return input{name: argument.Name, site: argument.Site, node: argument.Node, values: argument.Values}
}

// madeOf leaves out the containers that only an annotation speaks of, where the program also makes real ones.
func madeOf(values pyflow.Values) pyflow.Values {
	isDeclared := func(value pyflow.Value) bool {
		container, isContainer := value.(*pyflow.Container)
		return isContainer && container.Declared
	}
	if !slices.ContainsFunc(values, isDeclared) {
		return values
	}
	if made := slices.DeleteFunc(slices.Clone(values), isDeclared); len(made) > 0 {
		return made
	}
	return values
}

// entriesOf returns the entries of one mapping as inputs.
func entriesOf(mapping *pyflow.Container) *given {
	g := &given{site: mapping.Site}
	g.addMapping(pyflow.Values{mapping}, mapping.Site, false)
	return g
}

// addMapping adds the entries of any of some mappings, and of all that was merged into them.
func (g *given) addMapping(mappings pyflow.Values, site pyflow.Site, isSpread bool) {
	g.mappings = append(g.mappings, mappings)
	seen := map[*pyflow.Container]bool{}
	var visit func(values pyflow.Values, outer []*pyflow.Container)
	visit = func(values pyflow.Values, outer []*pyflow.Container) {
		if len(values) == 0 {
			g.unseen = append(g.unseen, site)
		}
		for _, value := range madeOf(values) {
			container, isContainer := value.(*pyflow.Container)
			if value != pyflow.Value(pyflow.None) && (!isContainer || container.Open || !container.Mapping) {
				g.unseen = append(g.unseen, site)
			}
			if !isContainer || seen[container] {
				continue
			}
			seen[container] = true
			inspected := container.Inspected || slices.ContainsFunc(outer, func(c *pyflow.Container) bool { return c.Inspected })
			for entry := range container.Entries {
				if slices.ContainsFunc(outer, func(c *pyflow.Container) bool { return c.Takes(entry.Key) }) {
					continue
				}
				found := input{name: entry.Key, site: entry.Site, node: entry.Node, values: entry.Values(), doubtful: entry.Doubtful, fixed: entry.Fixed || inspected}
				if isSpread {
					found.spread = &site
				}
				g.inputs = append(g.inputs, found)
			}
			for part := range container.Parts {
				visit(part, append(slices.Clip(outer), container))
			}
		}
	}
	visit(mappings, nil)
}

// answer is yes, no or maybe.
type answer uint8

const (
	no answer = iota
	maybe
	yes
)

func yesIf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

// agree returns the answer for something that can be either of two things.
func agree(a, b answer) answer {
	if a != b {
		return maybe
	}
	return a
}

// presence is the search for one input in a call or a dict.
type presence struct {
	isInput func(name string) bool
	// callers are the calls whose **kwargs lack it.
	callers []pyflow.Site
	answers map[*pyflow.Container]answer
}

// has says whether an input is given a value. Where it comes through a helper's **kwargs, callers
// are the helper's calls that lack it.
func (g *given) has(isInput func(name string) bool) (found answer, callers []pyflow.Site) {
	for _, in := range g.inputs {
		if in.spread == nil && g.asKeywords && isInput(in.name) {
			return hasValue(in.values), nil
		}
	}
	search := &presence{isInput: isInput, answers: map[*pyflow.Container]answer{}}
	for _, mappings := range g.mappings {
		found = max(found, search.inAll(mappings))
	}
	if found == no && len(g.unseen) > 0 {
		found = maybe
	}
	return found, search.callers
}

func hasValue(values pyflow.Values) answer {
	switch {
	case !slices.Contains(values, pyflow.Value(pyflow.None)):
		return yes
	case len(values) == 1:
		return no
	}
	return maybe
}

func (p *presence) inAll(mappings pyflow.Values) answer {
	found, first, aCallerLacksIt := maybe, true, false
	for _, mapping := range madeOf(mappings) {
		one := maybe
		if container, isContainer := mapping.(*pyflow.Container); isContainer {
			one = p.in(container)
			aCallerLacksIt = aCallerLacksIt || one == no && container.Keywords
		}
		if first {
			found, first = one, false
		}
		found = agree(found, one)
	}
	if aCallerLacksIt {
		return no
	}
	return found
}

func (p *presence) in(container *pyflow.Container) answer {
	if found, known := p.answers[container]; known {
		return found
	}
	p.answers[container] = no // A mapping that is merged into itself adds nothing.
	found, callers := no, len(p.callers)
	if container.Open {
		found = maybe
	}
	for entry := range container.Entries {
		if p.isInput(entry.Key) && entry.Doubtful {
			found = max(found, maybe)
		} else if p.isInput(entry.Key) {
			found = max(found, hasValue(entry.Values()))
		}
	}
	for part := range container.Parts {
		found = max(found, p.inAll(part))
	}
	if found != no {
		p.callers = p.callers[:callers]
	} else if container.Keywords && len(p.callers) == callers {
		p.callers = append(p.callers, container.Site)
	}
	p.answers[container] = found
	return found
}
