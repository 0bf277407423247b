package pyimpact

import (
	"cmp"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// sdk is both versions of a package as one, since a program may be half-way between them. A
// definition stands for itself on the old side, and a new name for the definition that it succeeds.
type sdk struct {
	OldName, NewName string
	before, after    api.Index
	seesReplacements bool

	// relevant are the differences to look for. byDef and byMember index them by the old side.
	relevant []*apidiff.Difference
	byDef    map[*api.Def][]*apidiff.Difference
	byMember map[memberKey][]*apidiff.Difference
	watched  map[string]bool
	// silenced are the definitions whose breaking change the config has accepted.
	silenced map[*api.Def]bool

	successors, predecessors map[*api.Def]*api.Def
	resolved                 map[string]resolution
	referenced               map[string]*api.Def
	// reachable caches differencesBelow.
	reachable map[memberKey][]*apidiff.Difference
	// faults is nil for an upgrade. In a check of one version, it holds the differences made up so far.
	faults map[faultKey]*apidiff.Difference
}

// memberKey names a member, or with no name all of a part. Its part is Whole for the definition itself.
type memberKey struct {
	def  *api.Def
	part apidiff.Part
	name string
}

type resolution struct {
	def  *api.Def
	form api.Form
}

func newSDK(upgrade Upgrade) *sdk {
	s := &sdk{
		OldName: upgrade.OldName, NewName: upgrade.NewName, before: upgrade.Before, after: upgrade.After, seesReplacements: upgrade.SeesReplacements,
		byDef: map[*api.Def][]*apidiff.Difference{}, byMember: map[memberKey][]*apidiff.Difference{}, watched: map[string]bool{},
		silenced:   map[*api.Def]bool{},
		successors: map[*api.Def]*api.Def{}, predecessors: map[*api.Def]*api.Def{},
		resolved: map[string]resolution{}, referenced: map[string]*api.Def{}, reachable: map[memberKey][]*apidiff.Difference{},
	}
	for _, d := range upgrade.Differences {
		if d.Old == nil {
			continue
		}
		if d.Successor != nil && d.Part == apidiff.Whole && d.Rule != rules.NowDeprecated {
			s.successors[d.Old], s.predecessors[d.Successor] = d.Successor, cmp.Or(s.predecessors[d.Successor], d.Old)
		}
		if !upgrade.Matters(d) {
			if d.Part == apidiff.Whole && d.IsBreaking() {
				s.silenced[d.Old] = true
			}
			continue
		}
		key := memberKey{def: d.Old, part: d.Part}
		if member := cmp.Or(d.OldMember, d.NewMember); member != nil {
			key.name = member.Name
			s.watched[member.Name], s.watched[member.WireName], s.watched[member.Parameter] = true, true, true
		} else {
			s.watched[d.Old.Name] = true
		}
		s.relevant = append(s.relevant, d)
		s.byDef[d.Old], s.byMember[key] = append(s.byDef[d.Old], d), append(s.byMember[key], d)
	}
	return s
}

// IsPackage implements pyflow.SDK.
func (s *sdk) IsPackage(name string) bool { return name == s.OldName || name == s.NewName }

// IsMentionedIn implements pyflow.SDK.
func (s *sdk) IsMentionedIn(source string) bool {
	return strings.Contains(source, s.OldName) || strings.Contains(source, s.NewName)
}

// Watched implements pyflow.SDK.
func (s *sdk) Watched(name string) bool { return s.watched[name] }

// Resolve implements pyflow.SDK.
func (s *sdk) Resolve(name string) (*api.Def, api.Form) {
	found, known := s.resolved[name]
	if !known {
		found.def, found.form = s.before.Resolve(name)
		if found.form == api.NotFound {
			found.def, found.form = s.after.Resolve(name)
			found.def = s.predecessor(found.def)
		}
		s.resolved[name] = found
	}
	return found.def, found.form
}

// Referenced implements pyflow.SDK.
func (s *sdk) Referenced(ref string) *api.Def {
	def, known := s.referenced[ref]
	if !known {
		def = lookUpRef(s.before, ref)
		if def == nil {
			def = s.predecessor(lookUpRef(s.after, ref))
		}
		s.referenced[ref] = def
	}
	return def
}

func lookUpRef(index api.Index, ref string) *api.Def {
	if ref == "" {
		return nil
	}
	if def := index.LookupType(ref); def != nil {
		return def
	}
	return index.Lookup(ref)
}

// sameIn returns the definition that an index has under the path of another side's.
func sameIn(index api.Index, def *api.Def) *api.Def {
	if def.IsType() {
		return index.LookupType(def.Path())
	}
	return index.Lookup(def.Path())
}

// predecessor returns the old definition that a new one continues, or else the new one.
func (s *sdk) predecessor(def *api.Def) *api.Def {
	if def == nil {
		return nil
	}
	return cmp.Or(sameIn(s.before, def), s.predecessors[def], def)
}

// successor returns a definition as the new side has it, or nil.
func (s *sdk) successor(def *api.Def) *api.Def {
	successor, known := s.successors[def]
	if !known {
		successor = sameIn(s.after, def)
		s.successors[def] = successor
	}
	return successor
}

func membersOf(def *api.Def, part apidiff.Part) []api.Member {
	switch {
	case def == nil:
		return nil
	case part == apidiff.Output:
		return def.Outputs
	case part == apidiff.State && def.Kind == api.Resource:
		return def.State
	}
	return def.Inputs
}

// findMember finds a member by any name that a program can have for it.
func findMember(members []api.Member, name string) *api.Member {
	if member := api.Find(members, name); member != nil {
		return member
	}
	for i := range members {
		if member := &members[i]; member.WireName == name || member.Parameter == name {
			return member
		}
	}
	return nil
}

// member returns the member that a name means on the old side, or else on the new one.
func (s *sdk) member(def *api.Def, part apidiff.Part, name string) (member *api.Member, isOld bool) {
	if member := findMember(membersOf(def, part), name); member != nil {
		return member, true
	}
	return findMember(membersOf(s.successor(def), part), name), false
}

// partRead returns the part that reading from an object looks at.
func partRead(object pyflow.Object) apidiff.Part {
	if object.Form != api.Itself || object.Def.Kind == api.InputType {
		return apidiff.Input
	}
	return apidiff.Output
}

// Readable implements pyflow.SDK.
func (s *sdk) Readable(object pyflow.Object, name string) *api.Member {
	member, _ := s.member(object.Def, partRead(object), name)
	return member
}

// differencesOf returns the relevant differences of a member, or with the part Whole of a definition.
func (s *sdk) differencesOf(def *api.Def, part apidiff.Part, name string) []*apidiff.Difference {
	if s.faults != nil {
		return s.deprecationOf(def, part, name)
	}
	found := s.byMember[memberKey{def, part, name}]
	if found == nil && def.Kind == api.InputType { // one that only a resource's get takes
		found = s.byMember[memberKey{def, apidiff.State, name}]
	}
	if twin := s.olderTwin(def); found == nil && twin != nil && part != apidiff.Whole {
		found = s.byMember[memberKey{twin, part, name}]
	}
	return found
}

// olderTwin returns the old version of the definition that def moved to, if both sides have that
// one. The differences of its members then stand under its name.
func (s *sdk) olderTwin(def *api.Def) *api.Def {
	if len(s.byDef[def]) == 0 || s.successor(def) == nil {
		return nil
	}
	return sameIn(s.before, s.successor(def))
}

// differencesBelow returns the relevant differences in one part of a definition, and of the types that it leads to.
func (s *sdk) differencesBelow(root *api.Def, part apidiff.Part) []*apidiff.Difference {
	key := memberKey{def: root, part: part}
	if found, known := s.reachable[key]; known || len(s.relevant) == 0 {
		return found
	}
	var found []*apidiff.Difference
	seen := map[*api.Def]bool{root: true}
	for pending := []*api.Def{root}; len(pending) > 0; pending = pending[1:] {
		for _, d := range s.byDef[pending[0]] {
			if d.Part == part {
				found = append(found, d)
			}
		}
		for _, member := range membersOf(pending[0], part) {
			for ref := range member.Type.Refs() {
				if def := s.Referenced(ref); def != nil && !seen[def] && def.Kind != api.Enum {
					seen[def], pending = true, append(pending, def)
				}
			}
		}
	}
	s.reachable[key] = found
	return found
}

// providerName is the namespace of the provider's keys in a stack's config.
func (s *sdk) providerName() string {
	if provider := s.before.Lookup(api.ProviderName); provider != nil && provider.Token != "" {
		return strings.TrimPrefix(provider.Token, "pulumi:providers:")
	}
	if config := s.before.Lookup(api.ConfigName); config != nil {
		return config.Token
	}
	return ""
}
