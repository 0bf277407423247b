package pyapi

import (
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// Python is the [api.Language] of the SDKs that this package reads.
type Python struct{}

// Describe spells a member's type as an annotation.
func (Python) Describe(member *api.Member) string {
	if member.Need == api.Optional && member.Type != nil {
		return "Optional[" + member.Type.String() + "]"
	}
	return member.Type.String()
}

// Accepts lets an int stand for a float, as type checkers do.
func (Python) Accepts(wanted, given string) bool {
	return wanted == given || wanted == "float" && given == "int"
}

// SchemaType gives XArgs, outputs.X and outputs.XResult one name.
func (Python) SchemaType(ref string) string {
	module, name := api.Split(ref)
	if outer, last := api.Split(module); last == outputsModule {
		module = outer
	}
	if module == api.ConfigName {
		// Config repeats the provider's inputs, and bridged schemas repeat their types too.
		module, name = "", api.ProviderName+name
	}
	return api.Join(module, strings.TrimSuffix(strings.TrimSuffix(name, "Args"), "Result"))
}
