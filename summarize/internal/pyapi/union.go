package pyapi

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

var noneType = &api.Type{Name: api.None}

// union flattens its choices and drops the variants that newer generators accept beside XArgs:
// XArgsDict, and with it the output type.
func union(choices []*api.Type) *api.Type {
	var flat []*api.Type
	names := map[string]bool{}
	for _, choice := range choices {
		for _, t := range choice.Choices() {
			if text := t.String(); !names[text] {
				names[text] = true
				flat = append(flat, t)
			}
		}
	}
	hasDictVariant := false
	flat = slices.DeleteFunc(flat, func(t *api.Type) bool {
		class, isDict := strings.CutSuffix(t.Name, "Dict")
		hasDictVariant = hasDictVariant || isDict && names[class]
		return isDict && names[class] || t.Name == api.None
	})
	if hasDictVariant {
		flat = slices.DeleteFunc(flat, func(t *api.Type) bool { return strings.HasPrefix(t.Name, outputsModule+".") })
	}
	if names[api.None] {
		flat = append(flat, noneType)
	}
	if len(flat) == 1 {
		return flat[0]
	}
	return &api.Type{Name: api.Union, Args: flat}
}
