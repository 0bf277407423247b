package pyimpact

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// faultKey identifies a fault. A check of one version has no differences to start from, so it makes one up for each fault.

type faultKey struct {
	rule rules.ID
	path string
	name string
}

func (s *sdk) fault(rule rules.ID, def *api.Def, part apidiff.Part, name, detail string) *apidiff.Difference {
	key := faultKey{rule, def.Path(), name}
	if s.faults[key] == nil {
		s.faults[key] = &apidiff.Difference{Rule: rule, Old: def, New: def, Part: part, Detail: detail}
		if name != "" {
			s.faults[key].OldMember = &api.Member{Name: name}
		}
	}
	return s.faults[key]
}

func (s *sdk) deprecationOf(def *api.Def, part apidiff.Part, name string) []*apidiff.Difference {
	message := def.Deprecation
	if part != apidiff.Whole {
		message = ""
		if member := api.Find(membersOf(def, part), name); member != nil {
			message = member.Deprecation
		}
	}
	if message == "" {
		return nil
	}
	return []*apidiff.Difference{s.fault(rules.NowDeprecated, def, part, name, apidiff.DeprecationReason(message))}
}

// inherited are the attributes that the SDK's objects have from Pulumi's and Python's classes.
var inherited = []string{
	"id", "urn", "apply", "future", "is_known", "is_secret", "resources", "get", "get_provider",
	"pulumi_resource_name", "pulumi_resource_type", "translate_input_property", "translate_output_property",
	"items", "keys", "values", "copy",
}

// meetUnknownMember records, in a check of one version, a name that a definition lacks.
func (f *finder) meetUnknownMember(site pyflow.Site, def *api.Def, part apidiff.Part, name string, certain bool) {
	// Hand-written code can make up attributes and take any keyword. And where it may be another
	// object, a name that this one lacks says that it is.
	if f.sdk.faults == nil || !certain || def.HandWritten || strings.HasPrefix(name, "_") {
		return
	}
	if part == apidiff.Output && slices.Contains(inherited, name) {
		return
	}
	f.meet(site, f.sdk.fault(rules.NameUnknown, def, part, name, ""), true)
}

// meetUnknownName records, in a check of one version, a name that the package lacks.
func (f *finder) meetUnknownName(use pyflow.NameUse) {
	def := &api.Def{Module: parentOf(use.Name), Name: lastPart(use.Name)}
	if f.sdk.faults != nil && !strings.HasPrefix(def.Name, "_") {
		f.meet(use.Site, f.sdk.fault(rules.NameUnknown, def, apidiff.Whole, "", ""), !use.Ambiguous)
	}
}
