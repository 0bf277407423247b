package pyapi

import (
	"encoding/json"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// The statements of a generated __init__.py.
var packageSpellings = slices.Concat(
	ignored(`from . import _utilities`),
	withEffect(exportAll, `from .NAME import *`),
	withEffect(export, `from . import NAME`),
	withEffect(exportLazily, `NAME = _utilities.lazy_import('TEXT')`),
	withEffect(exportEach, `from . import EACH(NAME)`),
	withEffect(registerAll, `_utilities.register(EACH(NAME="ANY"))`),
	withEffect(registerOne,
		"if typ == 'TEXT':\n return NAME(name, pulumi.ResourceOptions(urn=urn))",
		"elif typ == 'TEXT':\n return NAME(name, pulumi.ResourceOptions(urn=urn))",
	),
	spellings{{pattern: compile("if typing.TYPE_CHECKING:\n BLOCK"), inner: ignored(`import CLASS as NAME`, `NAME = OTHER`)}},
	ignored(
		"else:\n raise Exception(f'unknown resource type {typ}')",
		"else:\n BLOCK",
		"def _register_module():\n BLOCK",
		`import pulumi`,
		"class Module(pulumi.runtime.ResourceModule):\n BLOCK",
		"class Package(pulumi.runtime.ResourcePackage):\n BLOCK",
		`_version = _utilities.get_semver_version()`,
		"def version(self):\n return NAME._version",
		"def construct(self, name: str, typ: str, urn: str) -> pulumi.Resource:\n BLOCK",
		"def construct_provider(self, name: str, typ: str, urn: str) -> pulumi.ProviderResource:\n"+
			" if typ != 'ANY':\n  raise Exception(f'unknown provider type {typ}')\n return Provider(name, pulumi.ResourceOptions(urn=urn))",
		`_module_instance = Module()`,
		`pulumi.runtime.register_resource_module('ANY', 'ANY', _module_instance)`,
		`pulumi.runtime.register_resource_package('ANY', Package())`,
		`_register_module()`,
	),
)

func export(r *Reader, c *captures) { r.file.Exports = append(r.file.Exports, c.name) }

func exportAll(r *Reader, c *captures) {
	export(r, c)
	r.file.StarImports = append(r.file.StarImports, "."+c.name)
}

func exportEach(r *Reader, c *captures) {
	for name := range c.each.Split(",") {
		r.file.Exports = append(r.file.Exports, name.String())
	}
}

func exportLazily(r *Reader, c *captures) {
	export(r, c)
	r.file.LazyImports = append(r.file.LazyImports, c.text)
}

func registerOne(r *Reader, c *captures) { r.register(c.text, c.name) }

// registerAll reads the two JSON tables: one of modules with their classes, and one of the provider.
func registerAll(r *Reader, c *captures) {
	r.file.ListsAllModules = true
	for _, table := range stringsIn(c.each) {
		var entries []struct {
			Package string            `json:"pkg"`
			Module  string            `json:"mod"`
			FQN     string            `json:"fqn"`
			Classes map[string]string `json:"classes"`
			Token   string            `json:"token"`
			Class   string            `json:"class"`
		}
		if err := json.Unmarshal([]byte(table), &entries); err != nil {
			r.record("registry", table)
		}
		for _, entry := range entries {
			target := entry.Package + " " + entry.Module + " " + entry.FQN
			for token, class := range entry.Classes {
				r.register(token, api.Join(target, class))
			}
			if entry.Token != "" {
				r.register(entry.Token, api.Join(target, entry.Class))
			}
		}
	}
}

func (r *Reader) register(token, class string) {
	if r.file.Registry == nil {
		r.file.Registry = map[string]string{}
	}
	r.intern(&class)
	r.file.Registry[token] = class
}
