package schemaapi

import (
	"cmp"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

var dotNet = Language{
	ID: "dotnet", Title: ".NET", schemaKey: "csharp",
	newSpeller:    func(s *schema) speller { return &dotNetSpeller{schema: s} },
	memberOptions: []string{"compatibility", "liftSingleValueMethodReturns"},
	opaqueOptions: []string{"dictionaryConstructors"},
	plainTypes: map[string]string{
		"string": "string", "boolean": "bool", "integer": "int", "number": "double", "Archive": "Archive", "Asset": "AssetOrArchive", "Json": "JsonElement",
	},
	formats: map[string]string{
		api.Any: "object", api.Sequence: "ImmutableArray<%s>", api.Mapping: "ImmutableDictionary<string, %s>", either: "Union<%s>", api.Union: "InputUnion<%s>",
	},
	choiceSeparator: ", ",
	optional: func(t *api.Type) string {
		if t.Name == api.Sequence {
			return "%s"
		}
		return "%s?"
	},
	// Equal types are never asked about, so equal names would mean an enum for its base type, which takes a cast.
	accepts: func(wanted, given string) bool { return wanted == "double" && given == "int" },
	judge:   judgeDotNet,

	hasPositionalInputs: true,
}

func judgeDotNet(c change) verdict {
	switch c.rule {
	case rules.OutputNowRequired, rules.OutputNowOptional:
		// For a reference type, the question mark only brings the compiler's warnings. int? is another type than int.
		isValueType := c.oldBase != "" || slices.Contains([]string{"bool", "int", "double", "JsonElement", either}, c.new.Type.Name)
		return breaksIf(isValueType, readsOtherType)
	case rules.OutputTypeNarrowed:
		return verdict{rules.Breaking, readsOtherType}
	case rules.InputTypeWidened:
		switch {
		case c.old.Type.Equal(c.new.Type), c.new.Type.Name == api.Union && slices.ContainsFunc(c.new.Type.Args, c.old.Type.Equal):
		case c.oldBase == "" && c.new.Type.Name == "double", !c.old.Type.IsCollection() && c.new.Type.Name == api.Any:
			return verdict{rules.Warning, "A plain value still converts, but an Output of the old type does not."}
		default:
			return verdict{rules.Breaking, passesOtherType}
		}
	}
	return verdict{}
}

type dotNetSpeller struct {
	Root       string            `json:"rootNamespace"`
	Namespaces map[string]string `json:"namespaces"`
	Mode       string            `json:"compatibility"`

	schema *schema
}

func (d *dotNetSpeller) packageName() string {
	return cmp.Or(d.Root, pascalCase(d.schema.namespace), "Pulumi") + "." + d.namespace(d.schema.name)
}

func (d *dotNetSpeller) namespace(module string) string {
	if override, found := d.Namespaces[module]; found && module != "" {
		return override
	}
	return titleParts(pascalCase(module), "/", ".")
}

func (d *dotNetSpeller) place(e *entry, kind api.Kind) (module, name string) {
	module, name = d.namespace(e.module), upperFirst(e.name)
	imitates := d.Mode == bridgeMode || d.Mode == kubernetesMode
	switch kind {
	case api.Resource:
		name = upperFirst(e.csharpName.or(name))
	case api.InputType:
		if imitates && e.usage&functionInput != 0 {
			name += "Input"
		}
		return d.nested(module, "Inputs"), name + "Args"
	case api.OutputType:
		if imitates && e.usage&(functionInput|functionOutput) != 0 {
			name += "Result"
		}
		return d.nested(module, "Outputs"), name
	}
	return module, name
}

// nested returns the namespace of a module's input classes or output classes.
func (d *dotNetSpeller) nested(module, classes string) string {
	if d.Mode == kubernetesMode {
		return api.Join("Types."+classes, module)
	}
	return api.Join(module, classes)
}

func (*dotNetSpeller) methodName(name string) string { return upperFirst(name) }

func (*dotNetSpeller) enumValue(enum, name string) string {
	name = startWithEnum(enum, singleUnderscores(upperFirst(identifier(name, "@"))))
	if name == "Equals" {
		return "EqualsValue"
	}
	return name
}

func (*dotNetSpeller) union(u union) *api.Type { return u.asEither() }

func (d *dotNetSpeller) spell(member *api.Member, at slot) {
	member.Name = pascalCase(member.WireName)
	// The generator does not look for the names of a provider's outputs.
	if !at.isOutput || !at.owner.isProvider() {
		member.Name = at.property.Overrides.CSharp.or(member.Name)
	}
	switch {
	case at.kind == api.Config, member.Default != "":
		member.Need = api.Optional
	case at.isOutput && d.Mode == kubernetesMode:
		member.Need = api.Required
	}
	if !at.isOutput && !member.Plain && member.Type.Name == either && member.Type.Ref == "" {
		member.Type.Name = api.Union // each choice converts to an InputUnion
	}
}
