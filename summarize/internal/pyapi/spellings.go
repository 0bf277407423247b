package pyapi

import "slices"

// The statements that generators since Pulumi 3.0 write in types, resources and functions.
// See pattern for the holes. Within a table the first match wins.

var (
	allPattern = compile(`__all__ = [EACH("ANY")]`)
	mypyGuard  = compile("if not MYPY:\n BLOCK")
)

var moduleSpellings = slices.Concat(
	withEffect(documentDeprecation, `warnings.warn("TEXT", DeprecationWarning)`),
	ignored(
		"if sys.version_info >= (3, 11):\n from typing import NotRequired, TypedDict, TypeAlias",
		"else:\n from typing_extensions import NotRequired, TypedDict, TypeAlias",
		`MYPY = False`,
		"elif False:\n NAME: TypeAlias = Mapping[str, Any]",
		`SNAKE_TO_CAMEL_CASE_TABLE = {EACH("ANY": "ANY")}`,
		`CAMEL_TO_SNAKE_CASE_TABLE = {EACH("ANY": "ANY")}`,
	),
)

var inputSpellings = slices.Concat(
	withEffect(deprecateInput,
		"if NAME is not None:\n warnings.warn('TEXT', DeprecationWarning)\n pulumi.log.warn('ANY is deprecated: ANY')",
		"if NAME is not None and not opts.urn:\n warnings.warn('TEXT', DeprecationWarning)\n pulumi.log.warn('ANY is deprecated: ANY')",
	),
	withEffect(setDefault, "if NAME is None:\n NAME = EXPR"),
)

var constructorSpellings = slices.Concat(
	forwarding("set if given", "if NAME is not None:\n pulumi.set(__self__, 'NAME', NAME)", "if NAME is not None:\n _setter('NAME', NAME)"),
	forwarding("set", `pulumi.set(__self__, 'NAME', NAME)`, `_setter('NAME', NAME)`),
	withEffect(setConstant,
		"if NAME is not None:\n pulumi.set(__self__, 'NAME', EXPR)",
		`pulumi.set(__self__, 'NAME', EXPR)`,
		"if NAME is not None:\n _setter('NAME', EXPR)",
		`_setter('NAME', EXPR)`,
	),
	forwarding("check", "if NAME and not isinstance(NAME, CLASS):\n raise TypeError(\"Expected argument 'NAME' to be a ANY\")",
		"if NAME and not isinstance(NAME, Union[pulumi.Asset, pulumi.Archive]):\n raise TypeError(\"Expected argument 'NAME' to be a ANY\")"),
	inputSpellings,
	ignored(
		`pass`,
		`CLASS._configure(lambda key, value: pulumi.set(__self__, key, value), EACH(NAME=NAME))`,
		`CLASS._configure(lambda key, value: pulumi.set(__self__, key, value))`,
		"if NAME is None:\n raise TypeError(\"Missing 'NAME' argument\")",
		"if NAME is None and 'WIRE' in kwargs:\n NAME = kwargs['WIRE']",
		"if 'ANY' in kwargs:\n NAME = kwargs['WIRE']",
	),
)

var getterSpellings = slices.Concat(
	withEffect(func(r *Reader, c *captures) { r.recordFor(r.function, "get", r.class, r.function, c.text) }, `return pulumi.get(self, "TEXT")`),
	withEffect(deprecateGetter, `warnings.warn("TEXT", DeprecationWarning)`),
	ignored(`pulumi.log.warn("ANY is deprecated: ANY")`),
)

var setterSpellings = withEffect(func(r *Reader, c *captures) { r.recordFor(r.function, "put", r.class, r.function, c.text) }, `pulumi.set(self, "TEXT", value)`)

var outputMethodSpellings = ignored(
	"def __key_warning(key: str):\n BLOCK",
	`suggest = None`,
	"if key == 'ANY':\n suggest = 'ANY'",
	"elif key == 'ANY':\n suggest = 'ANY'",
	"if suggest:\n pulumi.log.warn(f\"Key '{key}' not found in ANY. Access the value via the '{suggest}' property getter instead.\")",
	"def __getitem__(self, key: str) -> Any:\n CLASS.__key_warning(key)\n return super().__getitem__(key)",
	"def get(self, key: str, default = None) -> Any:\n CLASS.__key_warning(key)\n return super().get(key, default)",
	"def _translate_property(self, prop):\n return _tables.CAMEL_TO_SNAKE_CASE_TABLE.get(prop) or prop",
)

var awaitableSpellings = forwarding("await", "def __await__(self):\n if False:\n  yield self\n return CLASS(EACH(NAME=self.NAME))")

var resourceClassSpellings = slices.Concat(
	withEffect(deprecateDef, `warnings.warn("TEXT", DeprecationWarning)`),
	withEffect(setToken, `pulumi_type = "TEXT"`),
)

var propertySpellings = slices.Concat(
	withEffect(passProperty,
		`__props__.__dict__["NAME"] = OTHER`,
		`__props__.__dict__["NAME"] = pulumi.Output.from_input(OTHER).apply(pulumi.runtime.to_json) if OTHER is not None else None`,
	),
	withEffect(setSecretInput,
		`__props__.__dict__["NAME"] = None if OTHER is None else pulumi.Output.secret(OTHER)`,
		`__props__.__dict__["NAME"] = pulumi.Output.secret(OTHER).apply(pulumi.runtime.to_json) if OTHER is not None else None`,
	),
	withEffect(setConstant, `__props__.__dict__["NAME"] = EXPR`),
	forwarding("new", `__props__ = NAME.__new__(NAME)`),
)

var resourceMethodSpellings = map[string]spellings{
	"__init__": slices.Concat(
		forwarding("unpack", `resource_args, opts = _utilities.get_resource_args_opts(NAME, pulumi.ResourceOptions, *args, **kwargs)`),
		forwarding("by class", "if resource_args is not None:\n __self__._internal_init(resource_name, opts, **resource_args.__dict__)"),
		forwarding("by name",
			"else:\n __self__._internal_init(resource_name, *args, **kwargs)",
			"else:\n kwargs = kwargs or {}\n def _setter(key, value):\n  kwargs[key] = value\n CLASS._configure(_setter, **kwargs)\n __self__._internal_init(resource_name, *args, **kwargs)",
		),
		ignored(`...`),
	),
	"_internal_init": slices.Concat(
		propertySpellings,
		forwarding("require", "if NAME is None and not opts.urn:\n raise TypeError(\"Missing required property 'NAME'\")"),
		forwarding("options",
			`opts = pulumi.ResourceOptions.merge(_utilities.get_resource_opts_defaults(), opts)`,
			"if opts is None:\n opts = pulumi.ResourceOptions()",
		),
		inputSpellings,
		forwarding("check options", "if not isinstance(opts, pulumi.ResourceOptions):\n raise TypeError('Expected resource options to be a ResourceOptions instance')"),
		ignored("else:\n opts = copy.copy(opts)"),
		forwarding("create", "if opts.id is None:\n BLOCK", "else:\n BLOCK"),
		forwarding("component", "if opts.id is not None:\n raise ValueError('ComponentResource classes do not support opts.id')"),
		forwarding("check props", "if __props__ is not None:\n raise TypeError('__props__ is only valid when passed in combination with a valid opts.id to get an existing resource')"),
		withEffect(setAliases, `alias_opts = pulumi.ResourceOptions(aliases=[EACH(pulumi.Alias(type_="ANY"))])`),
		withEffect(setSecretOutputs, `secret_opts = pulumi.ResourceOptions(additional_secret_outputs=[EACH("ANY")])`),
		withEffect(setReplaceOnChanges, `replace_on_changes = pulumi.ResourceOptions(replace_on_changes=[EACH("ANY")])`),
		forwarding("merge", `opts = pulumi.ResourceOptions.merge(opts, NAME)`),
		withEffect(deprecateDef, `pulumi.log.warn("ANY is deprecated: TEXT")`),
		withEffect(callProvider,
			`super(CLASS, __self__).__init__('TEXT', resource_name, __props__, opts)`,
			`super(CLASS, __self__).__init__('TEXT', resource_name, __props__, opts, package_ref=_utilities.get_package())`,
			`super(CLASS, __self__).__init__('TEXT', resource_name, __props__, opts, remote=True)`,
			`super(CLASS, __self__).__init__('TEXT', resource_name, __props__, opts, remote=True, package_ref=_utilities.get_package())`,
		),
		ignored(
			"if opts.version is None:\n opts.version = _utilities.get_version()",
			"if opts.plugin_download_url is None:\n opts.plugin_download_url = _utilities.get_plugin_download_url()",
			`NAME = _utilities.configure(NAME, CLASS, OTHER)`,
			"if NAME is not None and not isinstance(NAME, CLASS):\n NAME = NAME or {}\n def _setter(key, value):\n  NAME[key] = value\n CLASS._configure(_setter, **NAME)",
			"if not isinstance(NAME, CLASS):\n NAME = NAME or {}\n def _setter(key, value):\n  NAME[key] = value\n CLASS._configure(_setter, **NAME)",
		),
	),
	"get": slices.Concat(
		propertySpellings,
		forwarding("by id", `opts = pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(id=id))`),
		forwarding("read", `return NAME(resource_name, opts=opts, __props__=__props__)`),
	),
	"exists": slices.Concat(
		withEffect(passToExists, `__props__["TEXT"] = NAME`),
		ignored(`__props__: dict = {}`),
		withEffect(callProvider,
			`return pulumi.runtime.exists_resource(None, 'TEXT', id, __props__, opts or pulumi.ResourceOptions())`,
			`return pulumi.runtime.exists_resource(None, 'TEXT', id, __props__, opts or pulumi.ResourceOptions(), package_ref=_utilities.get_package())`,
		),
	),
}

var invokeSpellings = slices.Concat(
	withEffect(passArgument, `__args__['TEXT'] = NAME`),
	forwarding("arguments", `__args__ = dict()`),
	forwarding("options",
		`opts = pulumi.InvokeOptions.merge(_utilities.get_invoke_opts_defaults(), opts)`,
		`opts = pulumi.InvokeOutputOptions.merge(_utilities.get_invoke_opts_defaults(), opts)`,
		"if opts is None:\n opts = pulumi.InvokeOptions()",
	),
	withEffect(callProvider, providerCalls()...),
	forwarding("return",
		`return CLASS(EACH(NAME=pulumi.get(__ret__, 'NAME')))`,
		`return CLASS(EACH(NAME=__ret__.NAME))`,
		`return __ret__.apply(lambda __response__: CLASS(EACH(NAME=pulumi.get(__response__, 'NAME'))))`,
		`return __ret__`,
		`return __result__.NAME`,
	),
	withEffect(deprecateDef, `pulumi.log.warn("ANY is deprecated: TEXT")`),
	inputSpellings,
	ignored(
		`...`,
		"if opts.version is None:\n opts.version = _utilities.get_version()",
		"if opts.version is None:\n opts.version = _utilities.get_version()\n if opts.plugin_download_url is None:\n  opts.plugin_download_url = _utilities.get_plugin_download_url()",
		"if opts.plugin_download_url is None:\n opts.plugin_download_url = _utilities.get_plugin_download_url()",
	),
)

// providerCalls lists the calls that name a function's or method's token, with each set of trailing arguments.
func providerCalls() []string {
	var calls []string
	for _, call := range [][2]string{
		{`__ret__ = pulumi.runtime.invoke('TEXT', __args__, opts=opts`, `).value`},
		{`__ret__ = pulumi.runtime.invoke_output('TEXT', __args__, opts=opts`, `)`},
		{`__ret__ = pulumi.runtime.invoke_single('TEXT', __args__, opts=opts`, `).value`},
		{`__ret__ = pulumi.runtime.invoke_output_single('TEXT', __args__, opts=opts`, `)`},
		{`return pulumi.runtime.call('TEXT', __args__, res=__self__`, `)`},
		{`__result__ = pulumi.runtime.call('TEXT', __args__, res=__self__`, `)`},
		{`pulumi.runtime.call('TEXT', __args__, res=__self__`, `)`},
		{`return _utilities.call_plain('TEXT', __args__, res=__self__`, `)`},
		{`return _utilities.call_plain('TEXT', __args__, res=__self__`, `).res`},
	} {
		const result, reference = `, typ=CLASS`, `, package_ref=_utilities.get_package()`
		for _, trailing := range []string{result, result + reference, "", reference} {
			calls = append(calls, call[0]+trailing+call[1])
		}
	}
	return calls
}

var configSpellings = slices.Concat(
	moduleSpellings,
	withEffect(setConfigName, `__config__ = pulumi.Config('TEXT')`),
	withEffect(configVariable, `NAME = __config__.OTHER('TEXT')`, `NAME = __config__.OTHER('TEXT') or EXPR`),
	withEffect(configStub, `NAME: EXPR`),
	ignored(
		`from .vars import _ExportableConfig`,
		`from .vars import *`,
		`from . import outputs`,
		`sys.modules[__name__].__class__ = _ExportableConfig`,
	),
)

var configGetterSpellings = withEffect(configValue, `return __config__.OTHER('TEXT')`, `return __config__.OTHER('TEXT') or EXPR`)
