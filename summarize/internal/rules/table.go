package rules

// The ids.
const (
	ImportFails        ID = "import-fails"
	PackageRenamed     ID = "package-renamed"
	ResourceRemoved    ID = "resource-removed"
	ResourceMoved      ID = "resource-moved"
	FunctionRemoved    ID = "function-removed"
	FunctionMoved      ID = "function-moved"
	MethodRemoved      ID = "method-removed"
	TypeRemoved        ID = "type-removed"
	NameRemoved        ID = "name-removed"
	ConfigRemoved      ID = "config-removed"
	EnumValueRemoved   ID = "enum-value-removed"
	EnumValueRenamed   ID = "enum-value-renamed"
	EnumTypeChanged    ID = "enum-type-changed"
	InputRemoved       ID = "input-removed"
	OutputRemoved      ID = "output-removed"
	InputRenamed       ID = "input-renamed"
	OutputRenamed      ID = "output-renamed"
	InputNowRequired   ID = "input-now-required"
	RequiredInputAdded ID = "required-input-added"
	InputTypeChanged   ID = "input-type-changed"
	OutputTypeChanged  ID = "output-type-changed"
	ListBecameSingle   ID = "list-became-single"
	SingleBecameList   ID = "single-became-list"
	SignatureChanged   ID = "signature-changed"
	NameUnknown        ID = "name-unknown"

	ImportStillFails         ID = "import-still-fails"
	OutputNowOptional        ID = "output-now-optional"
	DefaultChanged           ID = "default-changed"
	InputAddedWithDefault    ID = "input-added-with-default"
	DocumentedDefaultChanged ID = "documented-default-changed"
	WireNameChanged          ID = "wire-name-changed"
	EnumValueChanged         ID = "enum-value-changed"
	NowSecret                ID = "now-secret"
	NoLongerSecret           ID = "no-longer-secret"
	NowDeprecated            ID = "now-deprecated"
	InputNowReplaces         ID = "input-now-replaces"
	AliasRemoved             ID = "alias-removed"
	ParametersReordered      ID = "parameters-reordered"
	PythonVersionRaised      ID = "python-version-raised"
	DependencyRaised         ID = "dependency-raised"
	DependencyAdded          ID = "dependency-added"
	ImportUndeclared         ID = "import-undeclared"
	PluginServerChanged      ID = "plugin-server-changed"
	FileUnreadable           ID = "file-unreadable"

	ResourceAdded  ID = "resource-added"
	FunctionAdded  ID = "function-added"
	MethodAdded    ID = "method-added"
	TypeAdded      ID = "type-added"
	NameAdded      ID = "name-added"
	ConfigAdded    ID = "config-added"
	EnumValueAdded ID = "enum-value-added"
	InputAdded     ID = "input-added"
	OutputAdded    ID = "output-added"

	InputNowOptional      ID = "input-now-optional"
	InputTypeWidened      ID = "input-type-widened"
	OutputNowRequired     ID = "output-now-required"
	OutputTypeNarrowed    ID = "output-type-narrowed"
	ParametersShifted     ID = "parameters-shifted"
	NoLongerDeprecated    ID = "no-longer-deprecated"
	InputNoLongerReplaces ID = "input-no-longer-replaces"
	AliasAdded            ID = "alias-added"
	TokenChanged          ID = "token-changed"
	PythonVersionLowered  ID = "python-version-lowered"
	DependencyLowered     ID = "dependency-lowered"
	DependencyRemoved     ID = "dependency-removed"
)

// Table holds every rule, in the order that reports list findings.
var Table = []Rule{
	{ImportFails, Breaking, Both, Packaging, "", "Python cannot import the new SDK",
		"Do not release or use this SDK until the schema or the file is corrected."},
	{PackageRenamed, Breaking, Both, Packaging, PackageRenamed, "Package renamed",
		"Change your imports and your requirements to the new name."},
	{ResourceRemoved, Breaking, Both, Presence, ResourceAdded, "Resource removed",
		"Look for a successor in the release notes. Pulumi deletes a resource that leaves a program, unless `retain_on_delete` was set first."},
	{ResourceMoved, Breaking, Both, Identity, ResourceMoved, "Resource moved or renamed",
		"Use the new name, and check that `pulumi preview` shows no replacement."},
	{FunctionRemoved, Breaking, Both, Presence, FunctionAdded, "Function removed",
		"Remove the calls to it."},
	{FunctionMoved, Breaking, Both, Identity, FunctionMoved, "Function moved or renamed",
		"Use the new name."},
	{MethodRemoved, Breaking, Both, Presence, MethodAdded, "Method removed",
		"Remove the calls to it."},
	{TypeRemoved, Breaking, Both, Presence, TypeAdded, "Type removed",
		"Remove its imports and uses."},
	{NameRemoved, Breaking, Both, Presence, NameAdded, "Name removed from a hand-written module",
		"Remove its imports and uses."},
	{ConfigRemoved, Breaking, Both, Presence, ConfigAdded, "Config value removed",
		"Remove it from your stack config and stop reading it."},
	{EnumValueRemoved, Breaking, Both, Presence, EnumValueAdded, "Enum value removed",
		"Choose another value."},
	{EnumValueRenamed, Breaking, Both, Identity, EnumValueRenamed, "Enum value renamed",
		"Use the new name."},
	{EnumTypeChanged, Breaking, Both, Shape, EnumTypeChanged, "Enum base type changed",
		"Check code that treats its values as the old type."},
	{InputRemoved, Breaking, Input, Presence, InputAdded, "Input removed",
		"Stop passing it."},
	{OutputRemoved, Breaking, Output, Presence, OutputAdded, "Output removed",
		"Stop reading it."},
	{InputRenamed, Breaking, Input, Presence, InputRenamed, "Input renamed",
		"Use the new name."},
	{OutputRenamed, Breaking, Output, Presence, OutputRenamed, "Output renamed",
		"Use the new name."},
	{InputNowRequired, Breaking, Input, Requiredness, InputNowOptional, "Input now required",
		"Pass it wherever you leave it out."},
	{RequiredInputAdded, Breaking, Input, Presence, InputRemoved, "New required input",
		"Pass it in every use."},
	{InputTypeChanged, Breaking, Input, Shape, InputTypeWidened, "Input type changed",
		"Pass a value of the new type."},
	{OutputTypeChanged, Breaking, Output, Shape, OutputTypeNarrowed, "Output type changed",
		"Adapt the code that reads it to the new type."},
	{ListBecameSingle, Breaking, Both, Shape, SingleBecameList, "List became a single value",
		"Pass and read one value instead of a list."},
	{SingleBecameList, Breaking, Both, Shape, ListBecameSingle, "Single value became a list",
		"Pass and read a list."},
	{SignatureChanged, Breaking, Both, Shape, SignatureChanged, "Function signature changed",
		"Adapt the calls to it."},
	{NameUnknown, Breaking, Both, Presence, "", "Name does not exist in the SDK",
		"Correct the name, or remove its uses."},

	{ImportStillFails, Warning, Both, Packaging, ImportStillFails, "Python cannot import either SDK",
		"The old SDK has the same fault. Correct the schema or the file."},
	{OutputNowOptional, Warning, Output, Requiredness, OutputNowRequired, "Output now optional",
		"Handle `None` where you read it."},
	{DefaultChanged, Warning, Input, Value, DefaultChanged, "Default changed",
		"Pass the value yourself to keep the old behaviour."},
	{InputAddedWithDefault, Warning, Input, Presence, InputRemoved, "New input with a default",
		"Programs that pass no value now send the default: check `pulumi preview`."},
	{DocumentedDefaultChanged, Warning, Input, Value, DocumentedDefaultChanged, "Documented default changed",
		"Pass the value yourself to keep the old behaviour."},
	{WireNameChanged, Warning, Both, Identity, WireNameChanged, "Property has another name in the provider",
		"The state and `ignore_changes` still have the old name: check `pulumi preview`."},
	{EnumValueChanged, Warning, Both, Value, EnumValueChanged, "Enum name stands for another value",
		"Check `pulumi preview` where you use it."},
	{NowSecret, Warning, Both, Secrecy, NoLongerSecret, "Now secret",
		"Expect values derived from it, stack outputs too, to become secret."},
	{NoLongerSecret, Warning, Both, Secrecy, NowSecret, "No longer secret",
		"Wrap it in `pulumi.Output.secret`, or list it in `additional_secret_outputs`, to keep it encrypted."},
	{NowDeprecated, Warning, Both, Deprecation, NoLongerDeprecated, "Deprecated",
		"Move off it before it is removed."},
	{InputNowReplaces, Warning, Input, Replacement, InputNoLongerReplaces, "Input now forces replacement",
		"Check `pulumi preview` before you change it."},
	{AliasRemoved, Warning, Both, Identity, AliasAdded, "Alias removed",
		"Stacks that still have the old token will replace the resource: add the alias in `opts`."},
	{ParametersReordered, Warning, Input, Order, ParametersReordered, "Positional parameters reordered",
		"Pass the arguments by name."},
	{PythonVersionRaised, Warning, Both, Packaging, PythonVersionLowered, "Newer Python required",
		"Upgrade Python where the SDK is used."},
	{DependencyRaised, Warning, Both, Packaging, DependencyLowered, "Newer dependency required",
		"Upgrade it and resolve your lock file again."},
	{DependencyAdded, Warning, Both, Packaging, DependencyRemoved, "New dependency",
		"Resolve your lock file again."},
	{ImportUndeclared, Warning, Both, Packaging, "", "New import of a package that is not required",
		"Add the package to the SDK's requirements, or install the package beside the SDK."},
	{PluginServerChanged, Warning, Both, Packaging, PluginServerChanged, "Plugin is downloaded from another place",
		"Check that you trust the new address, and that the plugin is there."},
	{FileUnreadable, Warning, Both, Packaging, FileUnreadable, "File is not readable as Python",
		"Read its diff: the report cannot say what changed in it."},

	{ResourceAdded, Addition, Both, Presence, ResourceRemoved, "New resource", ""},
	{FunctionAdded, Addition, Both, Presence, FunctionRemoved, "New function", ""},
	{MethodAdded, Addition, Both, Presence, MethodRemoved, "New method", ""},
	{TypeAdded, Addition, Both, Presence, TypeRemoved, "New type", ""},
	{NameAdded, Addition, Both, Presence, NameRemoved, "New name in a hand-written module", ""},
	{ConfigAdded, Addition, Both, Presence, ConfigRemoved, "New config value", ""},
	{EnumValueAdded, Addition, Both, Presence, EnumValueRemoved, "New enum value", ""},
	{InputAdded, Addition, Input, Presence, InputRemoved, "New optional input", ""},
	{OutputAdded, Addition, Output, Presence, OutputRemoved, "New output", ""},

	{InputNowOptional, Info, Input, Requiredness, InputNowRequired, "Input now optional", ""},
	{InputTypeWidened, Info, Input, Shape, InputTypeChanged, "Input accepts more types", ""},
	{OutputNowRequired, Info, Output, Requiredness, OutputNowOptional, "Output now always set", ""},
	{OutputTypeNarrowed, Info, Output, Shape, OutputTypeChanged, "Output type narrowed", ""},
	{ParametersShifted, Info, Input, Order, "", "Positional parameters shifted by a new input",
		"Pass the arguments by name."},
	{NoLongerDeprecated, Info, Both, Deprecation, NowDeprecated, "No longer deprecated", ""},
	{InputNoLongerReplaces, Info, Input, Replacement, InputNowReplaces, "Input no longer forces replacement", ""},
	{AliasAdded, Info, Both, Identity, AliasRemoved, "Alias added", ""},
	{TokenChanged, Info, Both, Identity, TokenChanged, "Pulumi token changed, with no effect on programs", ""},
	{PythonVersionLowered, Info, Both, Packaging, PythonVersionRaised, "Older Python accepted", ""},
	{DependencyLowered, Info, Both, Packaging, DependencyRaised, "Older dependency accepted", ""},
	{DependencyRemoved, Info, Both, Packaging, DependencyAdded, "Dependency dropped", ""},
}
