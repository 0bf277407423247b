package acceptance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/summarize"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// mutation is one known change to a schema. Made backwards, it must give the rule's mirror.
type mutation struct {
	rule rules.ID
	// edit makes a draft the old or the new side, and returns the subject of the finding.
	// It draws the same random numbers on both sides.
	edit func(d *draft, isNew bool) string
}

func either[T any](isNew bool, before, after T) T {
	if isNew {
		return after
	}
	return before
}

// state is a property on one side. With no spec it is absent.
type state struct {
	spec     object
	required bool
	// plural adds an "s" to its name.
	plural bool
}

func optional(spec object) state { return state{spec: spec} }
func required(spec object) state { return state{spec: spec, required: true} }

// property changes one property, in each of some places and for each of some flows.
func property(rule rules.ID, places []place, flows []flow, states func(d *draft) (before, after state)) []mutation {
	var all []mutation
	for _, where := range places {
		for _, f := range flows {
			all = append(all, mutation{rule, func(d *draft, isNew bool) string {
				before, after := states(d)
				if s := either(isNew, before, after); s.spec != nil {
					d.put(where, f, "zz"+title(d.word)+either(s.plural, "", "s"), s.spec, s.required)
				}
				judged := input
				if f == output || rules.Get(rule).Direction == rules.Output {
					judged = output
				}
				return d.owner(where, f, judged) + ".zz_" + d.word + either(before.plural, "", "s")
			}})
		}
	}
	return all
}

func fixed(before, after state) func(*draft) (state, state) {
	return func(*draft) (state, state) { return before, after }
}

// narrowing draws a type and a narrower one, perhaps inside a list or a map.
func narrowing(d *draft) (wide, narrow state) {
	pair := pick(d,
		[2]object{typed("number"), typed("integer")},
		[2]object{{"$ref": "pulumi.json#/Any"}, typed("string")},
		[2]object{typed("string"), refTo(d.token("Color"))},
	)
	wrap := pick(d, func(t object) object { return t }, listOf, mapOf)
	return optional(wrap(pair[0])), optional(wrap(pair[1]))
}

func widening(d *draft) (narrow, wide state) {
	wide, narrow = narrowing(d)
	return narrow, wide
}

func propertyMutations() []mutation {
	text := typed("string")
	described := with(text, "description", "What it is called.")
	inputs, outputs, all := []flow{input, both}, []flow{output}, []flow{input, output, both}
	onResource, inObjects := []place{inResource}, []place{inResource, inNestedType}
	return slices.Concat(
		property(rules.InputAdded, everywhere, inputs, fixed(state{}, optional(text))),
		property(rules.RequiredInputAdded, everywhere, inputs, fixed(state{}, required(text))),
		property(rules.OutputAdded, everywhere, outputs, fixed(state{}, required(text))),
		property(rules.InputNowRequired, everywhere, []flow{input}, fixed(optional(text), required(text))),
		property(rules.OutputNowOptional, everywhere, outputs, fixed(required(text), optional(text))),
		property(rules.InputTypeChanged, everywhere, []flow{input}, narrowing),
		property(rules.InputTypeChanged, inObjects, []flow{input}, fixed(optional(object{"oneOf": []object{text, typed("boolean")}}), optional(text))),
		property(rules.InputTypeChanged, onResource, []flow{input}, fixed(optional(text), optional(with(text, "plain", true)))),
		property(rules.OutputTypeChanged, everywhere, outputs, widening),
		property(rules.ListBecameSingle, everywhere, all, fixed(state{spec: listOf(text), plural: true}, optional(text))),
		property(rules.SingleBecameList, inObjects, all, fixed(optional(text), optional(listOf(text)))),
		property(rules.DefaultChanged, []place{inResource, inNestedType, inFunction}, inputs, fixed(optional(text), optional(with(text, "default", "x")))),
		property(rules.DefaultChanged, inObjects, inputs, fixed(optional(with(text, "const", "x")), optional(with(text, "const", "y")))),
		property(rules.InputAddedWithDefault, []place{inResource, inNestedType, inFunction}, inputs, fixed(state{}, optional(with(text, "default", "x")))),
		property(rules.DocumentedDefaultChanged, everywhere, inputs,
			fixed(optional(with(text, "description", "Defaults to `a`.")), optional(with(text, "description", "The default is \"b\".")))),
		property(rules.InputRenamed, inObjects, inputs, fixed(optional(described), state{spec: described, plural: true})),
		property(rules.OutputRenamed, everywhere, outputs, fixed(optional(described), state{spec: described, plural: true})),
		property(rules.NowSecret, onResource, all, fixed(optional(text), optional(with(text, "secret", true)))),
		property(rules.NowDeprecated, inObjects, all, fixed(optional(text), optional(with(text, "deprecationMessage", `Use "other".`)))),
		property(rules.InputNowReplaces, inObjects, inputs, fixed(optional(text), optional(with(text, "willReplaceOnChanges", true)))),
		property(rules.InputNowReplaces, onResource, []flow{both}, fixed(optional(text), optional(with(text, "replaceOnChanges", true)))),
	)
}

func enumValues(rule rules.ID, member string, before, after []object) mutation {
	return mutation{rule, func(d *draft, isNew bool) string {
		d.enum["enum"] = append(d.enum["enum"].([]object), either(isNew, before, after)...)
		return d.name("Color", member)
	}}
}

// set gives the new side a value under a key.
func set(rule rules.ID, key string, value any, target func(d *draft) (holder object, subject string)) mutation {
	return mutation{rule, func(d *draft, isNew bool) string {
		holder, subject := target(d)
		if isNew {
			holder[key] = value
		}
		return subject
	}}
}

func theResource(d *draft) (object, string) { return d.resource, d.name(d.class) }
func theFunction(d *draft) (object, string) { return d.function, d.owner(inFunction, input, input) }

// withOwnType returns properties that use a type which nothing else does.
func withOwnType(d *draft, present bool) object {
	properties := with(d.noise(), "part", refTo(d.token("Part")))
	part := object{"type": "object", "properties": d.noise()}
	if present {
		child(d.schema, "types")[d.token("Part")] = part
	}
	return properties
}

// addProxyBlock adds a block of the provider as the bridge writes it: in a list, only config's type takes the plural.
func addProxyBlock(d *draft, isList bool) {
	name := either(isList, "proxy", "proxies")
	for token, owner := range map[string]object{
		"shop:config:" + name: child(d.schema, "config", "variables"), "shop:index:ProviderProxy": child(d.schema, "provider", "inputProperties"),
	} {
		child(d.schema, "types")[token] = object{"type": "object", "properties": object{"url": typed("string")}}
		owner[name] = either(isList, refTo(token), object{"type": "array", "items": refTo(token)})
	}
}

func definitionMutations() []mutation {
	return []mutation{
		{rules.ResourceAdded, func(d *draft, isNew bool) string {
			if properties := withOwnType(d, isNew); isNew {
				child(d.schema, "resources")[d.token("Crate")] = object{"inputProperties": properties, "properties": properties}
			}
			return d.name("Crate")
		}},
		{rules.FunctionAdded, func(d *draft, isNew bool) string {
			if properties := (object{"properties": withOwnType(d, isNew)}); isNew {
				child(d.schema, "functions")[d.token("getCrate")] = object{"inputs": properties, "outputs": properties}
			}
			return d.name("get_crate")
		}},
		{rules.MethodAdded, func(d *draft, isNew bool) string {
			if method := d.newMethod(); isNew {
				child(d.resource, "methods")["shutDown"] = d.token(d.class + "/shutDown")
				child(d.schema, "functions")[d.token(d.class+"/shutDown")] = method
			}
			return d.name(d.class, "shut_down")
		}},
		{rules.TypeAdded, func(d *draft, isNew bool) string {
			if isNew {
				child(d.schema, "types")[d.token("Shade")] = d.enum
			}
			return d.name("Shade")
		}},
		{rules.ConfigAdded, func(d *draft, isNew bool) string {
			if isNew {
				child(d.schema, "config", "variables")["apiKey"] = typed("string")
			}
			return "config.api_key"
		}},
		{rules.InputAdded, func(d *draft, isNew bool) string {
			if isNew {
				child(d.schema, "config", "variables")["apiKey"] = typed("string")
				child(d.schema, "provider", "inputProperties")["apiKey"] = typed("string")
			}
			return "Provider.api_key"
		}},
		{rules.SingleBecameList, func(d *draft, isNew bool) string {
			addProxyBlock(d, isNew)
			return "Provider.proxy"
		}},
		{rules.InputAdded, func(d *draft, isNew bool) string {
			if isNew {
				addProxyBlock(d, true)
			}
			return "Provider.proxies"
		}},
		{rules.ResourceMoved, func(d *draft, isNew bool) string {
			crate := object{"inputProperties": d.noise(), "properties": d.noise()}
			if pick(d, true, false) && isNew {
				crate["aliases"] = []object{{"type": "shop:index:DepotCrate"}}
			}
			child(d.schema, "resources")[either(isNew, "shop:index:DepotCrate", "shop:depot:Crate")] = crate
			return "DepotCrate"
		}},
		{rules.FunctionMoved, func(d *draft, isNew bool) string {
			child(d.schema, "functions")[either(isNew, "shop:index:getDepotCrate", "shop:depot:getCrate")] = object{"outputs": object{"properties": withOwnType(d, true)}}
			return "get_depot_crate"
		}},
		{rules.WireNameChanged, func(d *draft, isNew bool) string {
			d.put(inResource, both, either(isNew, "zzID", "zzId"), typed("string"), false)
			return d.name(d.class, "zz_id")
		}},
		{rules.TokenChanged, func(d *draft, isNew bool) string {
			child(d.schema, "functions")[either(isNew, "shop:index:getCrate", "shop::getCrate")] = object{"outputs": object{"properties": d.noise()}}
			return "get_crate"
		}},
		{rules.ParametersReordered, func(d *draft, isNew bool) string {
			child(d.schema, "functions")[d.token("add")] = object{
				"inputs":              object{"properties": object{"a": typed("number"), "b": typed("number")}},
				"multiArgumentInputs": either(isNew, []string{"a", "b"}, []string{"b", "a"}),
				"outputs":             object{"properties": d.noise()},
			}
			return d.name("add")
		}},
		{rules.EnumTypeChanged, func(d *draft, isNew bool) string {
			d.enum["type"], d.enum["enum"] = either(isNew, "number", "integer"), []object{{"name": "One", "value": 1}}
			return d.name("Color")
		}},
		enumValues(rules.EnumValueAdded, "BLUE", nil, []object{{"value": "blue"}}),
		enumValues(rules.EnumValueChanged, "SKY", []object{{"name": "Sky", "value": "blue"}}, []object{{"name": "Sky", "value": "grey"}}),
		enumValues(rules.EnumValueRenamed, "SKY", []object{{"name": "Sky", "value": "blue"}}, []object{{"name": "Sea", "value": "blue"}}),
		set(rules.AliasAdded, "aliases", []object{{"type": "shop:index:Former"}}, theResource),
		set(rules.NowDeprecated, "deprecationMessage", "Use another.", theResource),
		set(rules.NowDeprecated, "deprecationMessage", "Use another.", theFunction),
	}
}

func packageMutations() []mutation {
	python := func(subject string) func(d *draft) (object, string) {
		return func(d *draft) (object, string) { return child(d.schema, "language", "python"), subject }
	}
	return []mutation{
		set(rules.PackageRenamed, "packageName", "acme_shop", python("pulumi_shop")),
		set(rules.PythonVersionRaised, "pythonRequires", ">=3.99", python("python")),
		set(rules.DependencyRaised, "requires", object{"pulumi": ">=3.999.0,<4.0.0"}, python("pulumi")),
		set(rules.DependencyAdded, "requires", object{"pulumi_tls": ">=5.0.0"}, python("pulumi-tls")),
		set(rules.PluginServerChanged, "pluginDownloadURL", "https://example.com", func(d *draft) (object, string) { return d.schema, "pulumi_shop" }),
		{rules.NameAdded, func(d *draft, isNew bool) string {
			d.files["pulumi_shop/extras.py"] = either(isNew, "", "LIMIT = 3\n")
			return "extras.LIMIT"
		}},
		{rules.FileUnreadable, func(d *draft, isNew bool) string {
			d.files["pulumi_shop/extras.py"] = either(isNew, "def wait(): pass\n", "def wait(: pass\n")
			return "pulumi_shop/extras.py"
		}},
	}
}

const seedsPerMutation = 2

func TestAMutationGivesExactlyItsFinding(t *testing.T) {
	tested := map[rules.ID]bool{}
	// These never come alone, have no mirror or are not Python's, so they have tests of their own.
	for _, rule := range []rules.ID{rules.ParametersShifted, rules.ImportFails, rules.ImportStillFails, rules.ImportUndeclared, rules.NameUnknown, rules.SignatureChanged} {
		tested[rule] = true
	}
	for i, m := range slices.Concat(propertyMutations(), definitionMutations(), packageMutations()) {
		mirror := rules.Get(m.rule).Mirror
		tested[m.rule], tested[mirror] = true, true
		for round := range seedsPerMutation {
			seed := uint64(i*seedsPerMutation + round)
			t.Run(fmt.Sprintf("%s/seed %d", m.rule, seed), func(t *testing.T) {
				t.Parallel()
				oldDraft, currentDraft := newDraft(seed), newDraft(seed)
				want := m.edit(oldDraft, false)
				m.edit(currentDraft, true)
				before, after := oldDraft.generate(t), currentDraft.generate(t)

				report := compare(t, before, after)
				if got := findings(report); !slices.Equal(got, []string{string(m.rule) + " " + want}) {
					t.Errorf("got %q, want %s on %s", got, m.rule, want)
				}
				for _, file := range report.Files {
					if (file.Cause == summarize.CauseOther || file.AlsoOther) && m.rule != rules.FileUnreadable {
						t.Errorf("%s is unexplained", file.Path)
					}
				}
				if got := findings(compare(t, after, before)); len(got) != 1 || !strings.HasPrefix(got[0], string(mirror)+" ") {
					t.Errorf("backwards: got %q, want %s", got, mirror)
				}
			})
		}
	}
	for _, rule := range rules.Table {
		if !tested[rule.ID] {
			t.Errorf("no mutation gives %s", rule.ID)
		}
	}
}

func TestNewInputsThatShiftParametersGiveOneNote(t *testing.T) {
	for seed := range uint64(4) {
		before, after := newDraft(seed), newDraft(seed)
		after.put(inFunction, input, "aaa", typed("string"), false)
		after.put(inFunction, input, "aab", typed("string"), false)

		owner := after.owner(inFunction, input, input)
		want := []string{"input-added " + owner + ".aaa", "input-added " + owner + ".aab", "parameters-shifted " + owner}
		if got := findings(compare(t, before.generate(t), after.generate(t))); !slices.Equal(got, want) {
			t.Errorf("seed %d: got %q, want %q", seed, got, want)
		}
	}
}

func findings(report *summarize.Report) []string {
	var lines []string
	for _, change := range report.Changes {
		lines = append(lines, change.Rule+" "+change.Name())
	}
	return lines
}
