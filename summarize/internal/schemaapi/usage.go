package schemaapi

import "slices"

// usage is the set of places that lead to a nested type. It decides which classes the type becomes, and their names.
type usage uint8

const (
	resourceInput usage = 1 << iota
	resourceOutput
	functionInput
	functionOutput

	anyInput  = resourceInput | functionInput
	anyOutput = resourceOutput | functionOutput
)

// linkEntries gives methods their owners, and every definition its users and its usage.
func (s *schema) linkEntries() {
	for _, e := range s.entries {
		for name, token := range e.methods {
			if method := s.byKey[key{functions, token}]; method != nil {
				method.owner, method.name = e, name
			}
		}
		for _, k := range slices.Concat(e.inputs, e.outputs) {
			target := s.byKey[k]
			if target != nil && (len(target.users) == 0 || target.users[len(target.users)-1] != e) {
				target.users = append(target.users, e)
			}
		}
		switch {
		case e.isProvider():
			s.markUsage(e.inputs, resourceInput) // its outputs are only text
		case e.key.group == resources:
			s.markUsage(e.inputs, resourceInput)
			s.markUsage(e.outputs, resourceOutput)
		case e.key.group == functions:
			s.markUsage(e.inputs, functionInput)
			s.markUsage(e.outputs, functionOutput)
		}
	}
}

// markUsage marks the nested types among targets, and all that they lead to.
func (s *schema) markUsage(targets []key, use usage) {
	for pending := slices.Clone(targets); len(pending) > 0; pending = pending[1:] {
		if e := s.byKey[pending[0]]; e != nil && e.key.group == types && e.usage&use == 0 {
			e.usage |= use
			pending = append(pending, e.inputs...)
		}
	}
}
