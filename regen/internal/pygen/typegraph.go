package pygen

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
	"github.com/sdkregen/sdkregen/regen/internal/schemafile"
)

// Pulumi recurses along chains of $refs, and walks every path through a type's properties.
// Past these limits it would overflow the stack, or never finish.
const (
	maxChain = 2_000
	maxPaths = 100_000_000
)

type member struct{ section, token string }

// extent is the longest chain of $refs below a member, and the number of paths through its properties.
type extent struct{ chain, paths int }

type typeGraph struct {
	spec     *schema.PackageSpec
	measured map[member]extent
}

// checkTypeGraph refuses a schema whose $refs nest or multiply past the limits.
func checkTypeGraph(spec *schema.PackageSpec) error {
	graph := typeGraph{spec: spec, measured: make(map[member]extent, len(spec.Types))}
	var members []member
	for _, token := range slices.Sorted(maps.Keys(spec.Types)) {
		members = append(members, member{"types", token})
	}
	for _, token := range slices.Sorted(maps.Keys(spec.Resources)) {
		members = append(members, member{"resources", token})
	}
	for _, m := range members {
		const hint = "flatten these types, or make the innermost ones pulumi.json#/Any"
		switch size := graph.measure(m, 1); {
		case size.chain > maxChain:
			return invalid.Errorf("%s: its $refs nest deeper than the limit of %d", schemafile.Pointer(m.section, m.token), maxChain).Hint(hint)
		case size.paths > maxPaths:
			return invalid.Errorf("%s: it has more than the limit of %d nested properties", schemafile.Pointer(m.section, m.token), maxPaths).Hint(hint)
		}
	}
	return nil
}

func (g typeGraph) measure(m member, depth int) extent {
	if size, known := g.measured[m]; known || depth > maxChain+1 {
		return size
	}
	g.measured[m] = extent{} // a cycle adds nothing
	groups := []map[string]schema.PropertySpec{g.spec.Types[m.token].Properties}
	if m.section == "resources" {
		resource := g.spec.Resources[m.token]
		groups = []map[string]schema.PropertySpec{resource.Properties, resource.InputProperties}
	}
	var size extent
	for _, properties := range groups {
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			inner := g.measureType(properties[name].TypeSpec, depth)
			size = extent{max(size.chain, inner.chain), min(size.paths+inner.paths+1, maxPaths+1)}
		}
	}
	size.chain++
	g.measured[m] = size
	return size
}

// measureType counts no paths into unions and resources, as Pulumi walks none there.
func (g typeGraph) measureType(t schema.TypeSpec, depth int) extent {
	switch {
	case t.Items != nil:
		return g.measureType(*t.Items, depth)
	case t.AdditionalProperties != nil:
		return g.measureType(*t.AdditionalProperties, depth)
	}
	var size extent
	for _, choice := range t.OneOf {
		size.chain = max(size.chain, g.measureType(choice, depth).chain)
	}
	_, fragment, _ := strings.Cut(t.Ref, "#/")
	section, escaped, _ := strings.Cut(fragment, "/")
	token, _ := url.PathUnescape(escaped)
	switch section {
	case "types":
		size = g.measure(member{section, token}, depth+1)
	case "resources":
		size.chain = g.measure(member{section, token}, depth+1).chain
	}
	return size
}
