package summarize

import (
	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// phrase words a rule's findings as "NOUN PREDICATE", in the singular.
type phrase struct {
	noun, predicate string
	// values is set where Before and After say more than the predicate does.
	values bool
}

const (
	isNew      = "is new"
	wasRemoved = "was removed"
)

func (p phrase) headline(count int) string {
	if p.predicate == isNew {
		return english.Count(count, "new "+p.noun)
	}
	return english.Count(count, p.noun) + " " + english.Agree(count, p.predicate)
}

var phrases = map[rules.ID]phrase{
	rules.ImportFails:        {"fault", "keeps Python from importing the SDK", false},
	rules.PackageRenamed:     {"package", "was renamed", true},
	rules.ResourceRemoved:    {"resource", wasRemoved, false},
	rules.ResourceMoved:      {"resource", "was moved or renamed", true},
	rules.FunctionRemoved:    {"function", wasRemoved, false},
	rules.FunctionMoved:      {"function", "was moved or renamed", true},
	rules.MethodRemoved:      {"method", wasRemoved, false},
	rules.TypeRemoved:        {"type", wasRemoved, false},
	rules.NameRemoved:        {"hand-written name", wasRemoved, false},
	rules.NameUnknown:        {"name", "does not exist in the SDK", false},
	rules.SignatureChanged:   {"function", "has a new signature", true},
	rules.ConfigRemoved:      {"config value", wasRemoved, false},
	rules.EnumValueRemoved:   {"enum value", wasRemoved, false},
	rules.EnumValueRenamed:   {"enum value", "was renamed", true},
	rules.EnumTypeChanged:    {"enum", "has a new base type", true},
	rules.InputRemoved:       {"input", wasRemoved, false},
	rules.OutputRemoved:      {"output", wasRemoved, false},
	rules.InputRenamed:       {"input", "was renamed", false},
	rules.OutputRenamed:      {"output", "was renamed", false},
	rules.InputNowRequired:   {"input", "is now required", false},
	rules.RequiredInputAdded: {"required input", isNew, false},
	rules.InputTypeChanged:   {"input", "has a new type", true},
	rules.OutputTypeChanged:  {"output", "has a new type", true},
	rules.ListBecameSingle:   {"property", "is no longer a list", true},
	rules.SingleBecameList:   {"property", "is now a list", true},

	rules.ImportStillFails:         {"old fault", "still keeps Python from importing the SDK", false},
	rules.OutputNowOptional:        {"output", "is now optional", false},
	rules.DefaultChanged:           {"input", "has a new default", true},
	rules.InputAddedWithDefault:    {"new input", "has a default", true},
	rules.DocumentedDefaultChanged: {"input", "has a new documented default", true},
	rules.WireNameChanged:          {"property", "has a new name in the provider", true},
	rules.EnumValueChanged:         {"enum name", "now stands for another value", true},
	rules.NowSecret:                {"property", "is now secret", false},
	rules.NoLongerSecret:           {"property", "is no longer secret", false},
	rules.NowDeprecated:            {"name", "is now deprecated", false},
	rules.InputNowReplaces:         {"input", "now forces replacement", false},
	rules.AliasRemoved:             {"alias", wasRemoved, true},
	rules.ParametersReordered:      {"function", "has a new order of parameters", true},
	rules.PythonVersionRaised:      {"Python requirement", "was raised", true},
	rules.DependencyRaised:         {"dependency", "needs a newer version", true},
	rules.DependencyAdded:          {"dependency", isNew, true},
	rules.ImportUndeclared:         {"imported package", "is not among the SDK's requirements", false},
	rules.PluginServerChanged:      {"plugin", "is downloaded from another place", true},
	rules.FileUnreadable:           {"file", "is not readable as Python", false},

	rules.ResourceAdded:  {"resource", isNew, false},
	rules.FunctionAdded:  {"function", isNew, false},
	rules.MethodAdded:    {"method", isNew, false},
	rules.TypeAdded:      {"type", isNew, false},
	rules.NameAdded:      {"hand-written name", isNew, false},
	rules.ConfigAdded:    {"config value", isNew, false},
	rules.EnumValueAdded: {"enum value", isNew, false},
	rules.InputAdded:     {"optional input", isNew, false},
	rules.OutputAdded:    {"output", isNew, false},

	rules.InputNowOptional:      {"input", "is now optional", false},
	rules.InputTypeWidened:      {"input", "accepts more types", true},
	rules.OutputNowRequired:     {"output", "is now always set", false},
	rules.OutputTypeNarrowed:    {"output", "has a narrower type", true},
	rules.ParametersShifted:     {"function", "has shifted positional parameters", false},
	rules.NoLongerDeprecated:    {"name", "is no longer deprecated", false},
	rules.InputNoLongerReplaces: {"input", "no longer forces replacement", false},
	rules.AliasAdded:            {"alias", isNew, true},
	rules.TokenChanged:          {"Pulumi token", "was changed, with no effect on programs", true},
	rules.PythonVersionLowered:  {"Python requirement", "was lowered", true},
	rules.DependencyLowered:     {"dependency", "accepts an older version", true},
	rules.DependencyRemoved:     {"dependency", "was dropped", false},
}

// ruleOf returns a row of the rules' table. A saved report may name a rule that this version lacks.
func ruleOf(id string) *rules.Rule {
	if rule := rules.Get(rules.ID(id)); rule != nil {
		return rule
	}
	return &rules.Rule{ID: rules.ID(id), Summary: id}
}

func phraseOf(id string) phrase {
	if known, ok := phrases[rules.ID(id)]; ok {
		return known
	}
	return phrase{"name", "falls under " + id, true}
}
