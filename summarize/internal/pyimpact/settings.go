package pyimpact

import (
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// matchSettings finds the provider's config keys in stacks' files and in reads through pulumi.Config.
func (f *finder) matchSettings(tree fs.FS) error {
	provider := f.sdk.providerName()
	if provider == "" {
		return nil
	}
	for _, setting := range f.trace.Settings {
		if setting.Namespace == provider {
			for _, d := range f.differencesOfKey(setting.Key) {
				f.meet(setting.Site, d, true)
			}
		}
	}
	isSet := map[string]bool{}
	for _, name := range f.program.PulumiFiles {
		file, err := readPulumiFile(tree, name)
		if err != nil {
			return err
		}
		if file.problem != "" && f.sdk.hasAnythingToFind() {
			f.gaps = append(f.gaps, Gap{Place{File: name, Line: 1, Column: 1}, file.problem})
		}
		for key, value := range pairs(&file.Config) {
			if name, isProviders := strings.CutPrefix(key.Value, provider+":"); isProviders {
				name = strings.TrimPrefix(name, "config:")
				isSet[api.Normalize(name)] = true
				f.matchSetting(file, name, key, value)
			}
		}
	}
	f.matchDefaultProvider(isSet)
	return nil
}

// differencesOfKey returns the differences that setting or reading a key of the provider meets.
func (f *finder) differencesOfKey(key string) []*apidiff.Difference {
	for _, owner := range []memberKey{{def: f.sdk.before.Lookup(api.ProviderName), part: apidiff.Input}, {def: f.sdk.before.Lookup(api.ConfigName), part: apidiff.Output}} {
		if member := findMember(membersOf(owner.def, owner.part), key); member != nil {
			found := slices.DeleteFunc(slices.Clone(f.sdk.differencesOf(owner.def, owner.part, member.Name)), concernsOmission)
			if len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func (f *finder) matchSetting(file *pulumiFile, name string, key, value *yaml.Node) {
	for _, d := range f.differencesOfKey(name) {
		f.meetSetting(file, d, key, value)
	}
	if member := findMember(membersOf(f.sdk.before.Lookup(api.ProviderName), apidiff.Input), name); member != nil {
		f.matchNestedSetting(file, f.sdk.objectType(member.Type), value)
	}
}

func (f *finder) matchNestedSetting(file *pulumiFile, def *api.Def, value *yaml.Node) {
	if def == nil {
		return
	}
	if value.Kind == yaml.SequenceNode {
		for _, element := range value.Content {
			f.matchNestedSetting(file, def, element)
		}
	}
	for key, inner := range pairs(value) {
		member := findMember(def.Inputs, key.Value)
		if member == nil {
			continue
		}
		for _, d := range f.sdk.differencesOf(def, apidiff.Input, member.Name) {
			if !concernsOmission(d) {
				f.meetSetting(file, d, key, inner)
			}
		}
		f.matchNestedSetting(file, f.sdk.objectType(member.Type), inner)
	}
}

func (f *finder) meetSetting(file *pulumiFile, d *apidiff.Difference, key, value *yaml.Node) {
	certain := true
	if rules.Get(d.Rule).Aspect == rules.Shape && !isRename(d) {
		isList := value.Kind == yaml.SequenceNode
		if d.Rule == rules.ListBecameSingle && value.Kind == yaml.MappingNode || d.Rule == rules.SingleBecameList && isList {
			return
		}
		// A scalar may be JSON in a string, which the provider parses.
		certain = d.Rule == rules.ListBecameSingle && isList || d.Rule == rules.SingleBecameList && value.Kind == yaml.MappingNode
	}
	// The value is left out of the source, as it may be a credential.
	place := Place{File: file.name, Line: key.Line, Column: key.Column, Source: strings.Repeat(" ", min(key.Column-1, 200)) + key.Value + ":"}
	f.textUses = append(f.textUses, Use{Place: place, Difference: d, Certain: certain})
}

// matchDefaultProvider finds the provider's inputs that no stack sets, and that are now required or
// have another default. The default provider has no line of its own, so the first import stands for it.
func (f *finder) matchDefaultProvider(isSet map[string]bool) {
	provider := f.sdk.before.Lookup(api.ProviderName)
	makesItsOwn := slices.ContainsFunc(f.trace.Calls, func(call pyflow.Call) bool { return call.Def == provider })
	if len(f.trace.Names) == 0 || makesItsOwn {
		return
	}
	for _, d := range f.sdk.byDef[provider] {
		if d.Part == apidiff.Input && concernsOmission(d) && !isSet[api.Normalize(d.NewMember.Name)] {
			f.meet(f.trace.Names[0].Site, d, false)
		}
	}
}
