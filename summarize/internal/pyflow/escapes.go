package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// escape records that values go to code that is not followed.
func (p *pass) escape(values Values, at pysyntax.Node) { p.recordEscape(values, at, false) }

// show records that values go to code that only prints or serializes them, which shows their keys.
func (p *pass) show(values Values, at pysyntax.Node) { p.recordEscape(values, at, true) }

func (p *pass) recordEscape(values Values, at pysyntax.Node, harmless bool) {
	if slices.ContainsFunc(values, mayHoldSDK) {
		p.trace.Escapes = append(p.trace.Escapes, Escape{Site: p.site(pysyntax.SpanOf(at)), values: values, harmless: harmless})
	}
}

func mayHoldSDK(value Value) bool {
	switch v := value.(type) {
	case Object, sdkName, *Container, instance:
		return true
	case Property:
		return v.Type.Ref != "" || len(v.Type.Args) > 0
	}
	return false
}

// resolveEscapes looks into the escaped values, once the cells are complete. It returns the
// escapes that hold something of the SDK's.
func (f *follower) resolveEscapes(escapes []Escape) []Escape {
	// Each container and instance is looked into once, so the first place that lets it go stands for all.
	seen := map[bool]map[Value]bool{true: {}, false: {}}
	var found []Escape
	for _, escape := range escapes {
		for pending := slices.Clone(escape.values); len(pending) > 0; {
			value := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if !escape.harmless {
				f.noteEscaped(&escape, value)
			}
			if !seen[escape.harmless][value] {
				seen[escape.harmless][value] = true
				pending = append(pending, heldBy(value, escape.harmless)...)
			}
		}
		if len(escape.Objects)+len(escape.Callables)+len(escape.Modules) > 0 {
			found = append(found, escape)
		}
	}
	return found
}

func (f *follower) noteEscaped(escape *Escape, value Value) {
	add := func(defs *[]*api.Def, def *api.Def) {
		if def != nil && !slices.Contains(*defs, def) {
			*defs = append(*defs, def)
		}
	}
	switch v := value.(type) {
	case Object:
		if v.Form == api.Itself && v.Def.Kind != api.Enum {
			add(&escape.Objects, v.Def)
		}
	case Property:
		for ref := range v.Type.Refs() {
			add(&escape.Objects, f.sdk.Referenced(ref))
		}
	case sdkName:
		if v.form == api.Module {
			escape.Modules = append(escape.Modules, v.name)
		}
		add(&escape.Callables, v.def)
	}
}

// heldBy returns the values inside a container or an instance.
func heldBy(value Value, harmless bool) Values {
	var held Values
	switch v := value.(type) {
	case *Container:
		v.Inspected = true
		held = append(held, v.Unkeyed()...)
		for entry := range v.Entries {
			held = append(held, entry.Values()...)
		}
		for part := range v.Parts {
			held = append(held, part...)
		}
	case instance:
		if harmless {
			break
		}
		for _, field := range v.class.fields {
			held = append(held, field.values...)
		}
		for _, base := range v.class.bases.values {
			if named, isSDK := base.(sdkName); isSDK && named.def != nil {
				held = append(held, objectOf(named))
			} else if own, isOwn := base.(*class); isOwn {
				held = append(held, instance{own})
			}
		}
	}
	return held
}
