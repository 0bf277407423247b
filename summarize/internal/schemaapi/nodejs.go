package schemaapi

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// anyOutputType is any where a program reads it. It is not api.Any, because TypeScript lets a program
// do anything with it, so every narrower type takes something away.
const anyOutputType = "any"

var nodeJS = Language{
	ID: "nodejs", Title: "Node.js", schemaKey: "nodejs",
	newSpeller:    func(s *schema) speller { return &nodeSpeller{schema: s} },
	memberOptions: []string{"compatibility", "disableUnionOutputTypes", "liftSingleValueMethodReturns"},
	plainTypes: map[string]string{
		"string": "string", "boolean": "boolean", "integer": "number", "number": "number", "Archive": "Archive", "Asset": "Asset | Archive",
	},
	formats:         map[string]string{api.Any: "any", api.Sequence: "Array<%s>", api.Mapping: "Record<string, %s>", api.Union: "%s"},
	choiceSeparator: " | ",
	optional:        func(*api.Type) string { return "%s | undefined" },
	accepts: func(wanted, given string) bool {
		return wanted == given || wanted == anyOutputType || wanted == "string" && strings.HasPrefix(given, `"`) ||
			wanted == "Asset | Archive" && given == "Archive"
	},
	judge:      judgeNodeJS,
	inheritsID: true, hasPositionalInputs: true,
}

// judgeNodeJS judges as tsc does under strict, which Pulumi's templates switch on.
func judgeNodeJS(c change) verdict {
	switch c.rule {
	case rules.OutputNowOptional:
		return breaksIf(c.new.Type.Name != anyOutputType, "Code that does not expect undefined no longer compiles.")
	case rules.OutputTypeNarrowed:
		return breaksIf(hasAnyOutput(c.old.Type), "Code that takes any for another type no longer compiles.")
	case rules.OutputTypeChanged, rules.ListBecameSingle:
		if c.new.Type.Name == anyOutputType {
			return verdict{rules.Warning, "Code still compiles, but may get a value of another type."}
		}
	case rules.EnumValueChanged:
		return verdict{rules.Breaking, "Code that writes the old value as a literal no longer compiles."}
	}
	return verdict{}
}

func hasAnyOutput(t *api.Type) bool {
	return t.Name == anyOutputType || slices.ContainsFunc(t.Args, hasAnyOutput)
}

type nodeSpeller struct {
	Package        string            `json:"packageName"`
	Modules        map[string]string `json:"moduleToPackage"`
	Mode           string            `json:"compatibility"`
	NoUnionOutputs bool              `json:"disableUnionOutputTypes"`

	schema *schema
}

func (n *nodeSpeller) packageName() string {
	return cmp.Or(n.Package, "@"+cmp.Or(n.schema.namespace, "pulumi")+"/"+n.schema.name)
}

func (n *nodeSpeller) place(e *entry, kind api.Kind) (module, name string) {
	module, name = strings.ReplaceAll(renamed(n.Modules, e.module), "/", "."), pascalCase(e.name)
	switch kind {
	case api.Config:
		return "", api.ConfigName
	case api.Function:
		name = lowerLeadingCapitals(name)
	case api.InputType:
		if n.Mode != bridgeMode && n.Mode != kubernetesMode || e.usage&functionInput != 0 {
			name += "Args"
		}
		return api.Join("types.input", identifier(module, ".$")), name
	case api.OutputType:
		return api.Join("types.output", identifier(module, ".$")), name
	}
	return strings.ToLower(module), name
}

// lowerLeadingCapitals turns "GetDisk" into "getDisk", and "IDOf" into "idof".
func lowerLeadingCapitals(name string) string {
	rest := strings.TrimLeftFunc(name, func(r rune) bool { return !unicode.IsLower(r) })
	return strings.ToLower(strings.TrimSuffix(name, rest)) + rest
}

func (*nodeSpeller) methodName(name string) string { return lowerLeadingCapitals(pascalCase(name)) }

func (*nodeSpeller) enumValue(enum, name string) string {
	return startWithEnum(enum, singleUnderscores(identifier(upperFirst(name), "$")))
}

func (n *nodeSpeller) union(u union) *api.Type {
	switch {
	case u.isOutput && n.NoUnionOutputs:
		return u.fallback
	case len(u.choices) == 1:
		return u.choices[0]
	}
	return &api.Type{Name: api.Union, Args: u.choices}
}

func (n *nodeSpeller) spell(member *api.Member, at slot) {
	member.Name = member.WireName
	if member.Type.Name == "string" && member.Constant != "" {
		member.Type = &api.Type{Name: member.Constant}
	}
	if at.isOutput {
		renameAnyOutputs(member.Type)
	}
	var required []string
	if own := at.owner.spec().Overrides.NodeJS; own != nil {
		required = map[api.Kind][]string{api.InputType: own.RequiredInputs, api.OutputType: own.RequiredOutputs}[at.kind]
	}
	switch {
	case at.kind == api.Config:
		member.Need = api.Unknown
	case slices.Contains(required, member.WireName), at.isOutput && at.kind == api.Resource && n.Mode == kubernetesMode:
		member.Need = api.Required
	case required != nil:
		member.Need = api.Optional
	}
}

func renameAnyOutputs(t *api.Type) {
	if t.Name == api.Any && t.Ref == "" {
		t.Name = anyOutputType
	}
	for _, arg := range t.Args {
		renameAnyOutputs(arg)
	}
}
