package pyapi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// nameParameter takes the name of every generated resource.
const nameParameter = "resource_name"

// resource reads a generated resource class. Its inputs come from the arguments class above it.
func (r *Reader) resource(c class, marks decorators) {
	def := r.newDef(api.Resource, c.name, c.statement)
	def.Token, def.NameParameter = marks.token, nameParameter
	def.HasID = !c.extends("ComponentResource")
	r.recordFor(wholeDefinition, "bases", strings.Join(c.bases, ","))
	if args := r.takeHelper(c.name+"InitArgs", c.name+"Args"); args != nil {
		def.Inputs, def.ArgsClass = args.Inputs, args.Name
	}
	state := r.takeHelper("_" + c.name + "State")
	r.add(def)
	r.secrets = r.secrets[:0]
	// escaped are the parameters that end in "_".
	var escaped []string
	seen := map[string]int{}

	for statement, marks := range r.members(c) {
		r.def, r.owner = def, ""
		f, isMethod := r.generatedMethod(statement)
		switch {
		case marks.outputType:
			if result, ok := parseClass(statement); ok {
				r.helpers[api.Join(def.Name, result.name)] = r.objectType(result, marks)
			} else {
				r.recordUnknown(statement)
			}
		case !isMethod:
			r.body(statement, resourceClassSpellings)
		case marks.isProperty():
			r.getter(f, marks)
		case mentions(f.body, "__args__"):
			r.method(def, f)
		case resourceMethodSpellings[f.name] != nil:
			start := len(r.forwarding)
			for _, input := range r.signature(f) {
				if strings.HasSuffix(input.Name, "_") {
					escaped = append(escaped, input.Name)
				}
			}
			r.body(f.body, resourceMethodSpellings[f.name])
			seen[f.name]++
			r.endFunction(start, f, marks, strconv.Itoa(seen[f.name]))
		default:
			r.recordUnknown(statement)
			r.handWrittenMember(def, statement, marks)
		}
	}
	def.Outputs = sorted(def.Outputs)
	slices.Sort(def.Aliases)
	r.markSecrets(def)
	if state != nil {
		addState(def, state)
	}
	for _, name := range escaped {
		setParameter(def.Inputs, name)
		setParameter(def.State, name)
	}
}

// takeHelper takes the first of the named helper classes that the file has.
func (r *Reader) takeHelper(names ...string) *api.Def {
	for _, name := range names {
		if helper := r.helpers[name]; helper != nil {
			delete(r.helpers, name)
			return helper
		}
	}
	return nil
}

// markSecrets marks an input as secret if its output is, since older generators mark only outputs.
func (r *Reader) markSecrets(def *api.Def) {
	if len(r.secrets) == 0 {
		return
	}
	secret := map[string]bool{}
	for _, name := range r.secrets {
		secret[api.Normalize(name)] = true
	}
	for _, members := range [][]api.Member{def.Inputs, def.Outputs} {
		for i := range members {
			members[i].Secret = members[i].Secret || secret[api.Normalize(members[i].Name)]
		}
	}
}

// addState takes the inputs of get from _XState. Older generators mark an output's deprecation only there.
func addState(def, state *api.Def) {
	def.State = state.Inputs
	for _, member := range state.Inputs {
		if output := def.Output(member.Name); output != nil && output.Deprecation == "" {
			output.Deprecation = member.Deprecation
		}
	}
}

// setParameter finds the input behind a parameter that got a "_" because the constructor needs its name itself.
func setParameter(inputs []api.Member, parameter string) {
	if input := api.Find(inputs, strings.TrimSuffix(parameter, "_")); input != nil && api.Find(inputs, parameter) == nil {
		input.Parameter = parameter
	}
}
