package acceptance

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// oven is a schema with one resource, whose inputs are given as JSON members.
func oven(t *testing.T, inputs string) sdk {
	t.Helper()
	return generate(t, fmt.Appendf(nil, `{"name": "bakery", "resources": {"bakery:index:Oven": {"inputProperties": {%s}}}}`, inputs))
}

func deprecated(name, kind, message string) string {
	return fmt.Sprintf(`%q: {"type": %q, "deprecationMessage": %q}`, name, kind, message)
}

// pairings lists a report's findings without their levels and details.
func pairings(t *testing.T, before, after sdk) []string {
	t.Helper()
	var lines []string
	for _, change := range compare(t, before, after).Changes {
		change.Level, change.Detail = "", ""
		lines = append(lines, strings.TrimSpace(inWords(change)))
	}
	return lines
}

func TestWhichInputsArePaired(t *testing.T) {
	text := func(name string) string { return fmt.Sprintf(`%q: {"type": "string"}`, name) }
	flag := func(name string) string { return fmt.Sprintf(`%q: {"type": "boolean"}`, name) }
	for name, test := range map[string]struct {
		// kept are the inputs of both sides, and gone and come those of one.
		kept, gone, come string
		want             string
	}{
		"a message names a new one":       {"", deprecated("heat", "string", "Use `warmth` instead."), text("warmth"), "input-renamed Oven.heat -> warmth, by deprecation"},
		"a message names an old one":      {text("fuelKind"), deprecated("fuel", "string", "Superseded by the `fuel_kind` property."), "", "input-renamed Oven.fuel -> fuel_kind, by deprecation"},
		"a message names a list":          {`"trays": {"type": "array", "items": {"type": "string"}}`, deprecated("tray", "string", "Use trays."), "", "single-became-list Oven.tray -> trays, by deprecation"},
		"a message names another id":      {text("doorId"), deprecated("hingeId", "string", "Use door_id."), "", "input-renamed Oven.hinge_id -> door_id, probably, by deprecation"},
		"a name becomes an id":            {text("siteId"), deprecated("siteName", "string", "Use `site_id`."), "", "input-removed Oven.site_name"},
		"a switch is turned around":       {flag("fanEnabled"), deprecated("disableFan", "boolean", "Use `fan_enabled`."), "", "input-removed Oven.disable_fan"},
		"a switch may be turned around":   {flag("openDoor"), deprecated("sealedDoor", "boolean", "Use `open_door`."), "", "input-removed Oven.sealed_door"},
		"a message names two":             {text("top") + "," + text("bottom"), deprecated("heat", "string", "Use `top` and `bottom`."), "", "input-removed Oven.heat"},
		"a message names one in a block":  {text("top"), deprecated("heat", "string", "Renamed to `top` within the `grill` block."), "", "input-removed Oven.heat"},
		"a message names a resource":      {text("grill"), deprecated("heat", "string", "Use the `grill` resource."), "", "input-removed Oven.heat"},
		"a message warns against one":     {text("top"), deprecated("heat", "string", "Do not use `top` with it."), "", "input-removed Oven.heat"},
		"two become one":                  {text("mode"), deprecated("a", "string", "Use mode.") + "," + deprecated("b", "string", "Use mode."), "", "input-removed Oven.a; input-removed Oven.b"},
		"the same words":                  {"", flag("enableFanAssist"), flag("fanAssistEnabled"), "input-renamed Oven.enable_fan_assist -> fan_assist_enabled, probably, by name"},
		"the same words, and no reason":   {flag("fanEnabled"), deprecated("enableFan", "boolean", "Deprecated"), "", "input-renamed Oven.enable_fan -> fan_enabled, probably, by name"},
		"the same words, another type":    {"", flag("enableFan"), text("fan"), "input-removed Oven.enable_fan; input-added Oven.fan"},
		"only the same type":              {"", text("heat"), text("colour"), "input-removed Oven.heat; input-added Oven.colour"},
		"an optional input gains a word":  {"", text("address"), text("privateAddress"), "input-removed Oven.address; input-added Oven.private_address"},
		"a description that others share": {`"c": {"type": "string", "description": "Text."}`, `"a": {"type": "string", "description": "Text."}`, `"b": {"type": "string", "description": "Text."}`, "input-removed Oven.a; input-added Oven.b"},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := oven(t, strings.Trim(test.kept+","+test.gone, ",")), oven(t, strings.Trim(test.kept+","+test.come, ","))
			if got := strings.Join(pairings(t, before, after), "; "); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestWhichResourcesArePaired(t *testing.T) {
	const shape = `"inputProperties": {"role": {"type": "string"}, "member": {"type": "string"}, "etag": {"type": "string"}}`
	resource := func(name, more string) string { return fmt.Sprintf(`"bakery:%s": {%s%s}`, name, more, shape) }
	about := func(text string) string { return fmt.Sprintf(`"description": %q,`, text) }
	for name, test := range map[string]struct {
		kept, gone, come string
		want             string
	}{
		"Terraform's name in a notice": {
			resource("kitchen:Kiln", ""), resource("index:Oven", about("!> **Note:** This resource is deprecated. Please use the `bakery_kitchen_kiln` resource.")), "",
			"resource-moved Oven -> kitchen.Kiln, by deprecation, may replace",
		},
		"a notice about a property": {
			resource("index:Kiln", ""), resource("index:Oven", about("The `tray` block is deprecated in favour of `bakery_kiln`.")), "", "resource-removed Oven",
		},
		"a successor that is gone too": {
			resource("index:Kiln", ""), resource("index:Oven", `"deprecationMessage": "Use Stove.",`) + "," + resource("index:Stove", `"deprecationMessage": "Use Kiln.",`), "",
			"resource-moved Oven -> Kiln, by deprecation, may replace; resource-moved Stove -> Kiln, by deprecation, may replace",
		},
		"two successors": {
			resource("index:GasOven", "") + "," + resource("index:WoodOven", ""), resource("index:Oven", `"deprecationMessage": "Use `+"`GasOven` or `WoodOven`"+`.",`), "",
			"resource-removed Oven",
		},
		"the same shape and description": {
			resource("index:Mixer", ""), resource("index:Oven", about("Bakes.")), resource("index:Kiln", about("Bakes.")),
			"resource-moved Oven -> Kiln, probably, by description, may replace",
		},
		"a shape that nothing else has": {"", resource("index:Oven", ""), resource("index:Kiln", ""), "resource-moved Oven -> Kiln, probably, by shape, may replace"},
		"a longer name": {
			resource("index:KitchenOven", "") + "," + resource("index:Sink", ""), resource("index:Oven", ""), "",
			"resource-moved Oven -> KitchenOven, probably, by name, may replace",
		},
		"two longer names": {resource("index:GasOven", "") + "," + resource("index:WoodOven", ""), resource("index:Oven", ""), "", "resource-removed Oven"},
		"a name that only ends alike": {
			resource("index:PostgresqlRule", "") + "," + resource("index:Sink", ""), resource("index:SqlRule", ""), "", "resource-removed SqlRule",
		},
		"a shape that many have": {
			resource("index:MixerIamMember", ""), resource("index:OvenIamMember", ""), resource("index:SinkIamMember", ""),
			"resource-removed OvenIamMember; resource-added SinkIamMember",
		},
		"the same shape, described otherwise": {
			"", resource("index:Oven", about("Bakes.")), resource("index:Sink", about("Washes.")), "resource-removed Oven; resource-added Sink",
		},
	} {
		t.Run(name, func(t *testing.T) {
			side := func(own string) sdk {
				return generate(t, fmt.Appendf(nil, `{"name": "bakery", "resources": {%s}}`, strings.Trim(test.kept+","+own, ",")))
			}
			if got := strings.Join(pairings(t, side(test.gone), side(test.come)), "; "); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// withDoor is a schema whose resource has a nested type.
func withDoor(t *testing.T, module, class, more, doorProperties string) sdk {
	t.Helper()
	return generate(t, fmt.Appendf(nil, `{"name": "bakery",
		"resources": {"bakery:%[1]s:%[2]s": {%[3]s "inputProperties": {"door": {"$ref": "#/types/bakery:%[1]s:%[2]sDoor"}}}},
		"types": {"bakery:%[1]s:%[2]sDoor": {"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "string", "willReplaceOnChanges": true}%[4]s}}}
	}`, module, class, more, doorProperties))
}

func TestAMoveKeepsTrackOfNestedTypes(t *testing.T) {
	const alias = `"aliases": [{"type": "bakery:index:KitchenOven"}],`
	before := withDoor(t, "index", "KitchenOven", "", "")
	for properties, want := range map[string][]string{
		"": {"resource-moved KitchenOven -> kitchen.Oven, by alias"},
		`, "c": {"type": "string", "default": "x"}`: {
			"resource-moved KitchenOven -> kitchen.Oven, by alias", "input-added-with-default kitchen.OvenDoorArgs.c (, 'x')",
		},
		`, "c": {"type": "string", "default": "x", "willReplaceOnChanges": true}`: {
			"resource-moved KitchenOven -> kitchen.Oven, by alias, may replace", "input-added-with-default kitchen.OvenDoorArgs.c (, 'x'), may replace",
		},
	} {
		if got := pairings(t, before, withDoor(t, "kitchen", "Oven", alias, properties)); !slices.Equal(got, want) {
			t.Errorf("with %s: got %q, want %q", properties, got, want)
		}
	}
}

func TestWithoutSchemasAnAliasPromisesNothingForAChangedInput(t *testing.T) {
	before, after, _ := loadCase(t, "moved-and-input-renamed")
	before.schema, after.schema = nil, nil
	if move := compare(t, before, after).Changes[0]; !move.MayReplace || strings.Contains(move.Detail, "spares") {
		t.Errorf("got %+v", move)
	}
}

func TestASwitchToASuccessorIsSafeOnlyWithAnAliasAndTheSameProperties(t *testing.T) {
	const old = `"bakery:index:Oven": {%s "inputProperties": {"heat": {"type": "string", "willReplaceOnChanges": true}, "tray": {"type": "string"}}}`
	const alias = `"aliases": [{"type": "bakery:index:Oven"}],`
	before := generate(t, fmt.Appendf(nil, `{"name": "bakery", "resources": {`+old+`}}`, ""))
	for successor, want := range map[string]string{
		`"inputProperties": {"heat": {"type": "string"}, "tray": {"type": "string"}}`: "No alias spares it",
		alias + `"inputProperties": {"heat": {"type": "string"}}`:                     "but the properties differ",
		alias + `"inputProperties": {"tray": {"type": "string"}}`:                     "may be replaced because its input heat changed",
	} {
		after := generate(t, fmt.Appendf(nil, `{"name": "bakery", "resources": {`+old+`, "bakery:index:Kiln": {%s}}}`, `"deprecationMessage": "Use Kiln.",`, successor))
		if got := compare(t, before, after).Changes[0]; got.Successor != "Kiln" || !strings.Contains(got.Detail, want) {
			t.Errorf("got %s, want %q", inWords(got), want)
		}
	}
}

func TestDocumentedDefaultsThatAreNoChange(t *testing.T) {
	described := func(text string) sdk {
		return oven(t, fmt.Sprintf(`"heat": {"type": "string", "description": %q}`, text))
	}
	for before, after := range map[string]string{
		"Defaults to `True`.":          "The default is true.",
		"Default: 1.0":                 "Defaults to `1`.",
		"Defaults to 10 minutes.":      "Defaults to `PT10M`.",
		"Defaults to the site's heat.": "Defaults to a mild heat.",
		"The heat.":                    "The heat. Defaults to `low`.",
		"Defaults to `low` for gas, and defaults to `high` for wood.": "Defaults to `high` for wood, and defaults to `low` for gas.",
	} {
		wantFindings(t, compare(t, described(before), described(after)))
	}
}

func TestAReleaseInThePluginsAddressIsNoOtherPlace(t *testing.T) {
	at := func(address string) sdk {
		return generate(t, fmt.Appendf(nil, `{"name": "bakery", "pluginDownloadURL": %q}`, address))
	}
	wantFindings(t, compare(t, at("https://example.com/v1.2.0/"), at("https://example.com/v1.3.0-rc.1")))
	if got := findings(compare(t, at("https://cdn-1.2.0.example.com"), at("https://cdn-1.2.0.example.org"))); len(got) != 1 {
		t.Errorf("another host gives %q", got)
	}
}
