package pyapi

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// configClass reads the provider's config from the properties of _ExportableConfig.
func (r *Reader) configClass(c class) {
	for statement, marks := range r.members(c) {
		f, ok := r.generatedMethod(statement)
		if !ok || !marks.property {
			r.recordUnknown(statement)
			continue
		}
		r.addConfigValue(f.name, r.annotation(f.returns).typ, statement)
		r.statements(f.body, f.name, configGetterSpellings)
	}
}

// addConfigValue leaves Need unknown: a value is Optional exactly if it has no default.
func (r *Reader) addConfigValue(name string, typ *api.Type, statement pytoken.Tokens) {
	if r.config == nil {
		r.config = &api.Def{Kind: api.Config, Name: api.ConfigName, File: r.name, Token: r.configName}
		r.add(r.config)
	}
	r.config.Outputs = append(r.config.Outputs, api.Member{Name: name, Type: typ, Lines: r.lines(statement)})
	r.documented = name
}

func setConfigName(r *Reader, c *captures) {
	r.configName = c.text
	r.recordCaptures("config", c)
}

func configValue(r *Reader, c *captures) {
	value := &r.config.Outputs[len(r.config.Outputs)-1]
	value.Default, value.WireName = expression(c.expr), c.text
	r.recordFor(value.Name, "wire", value.Name, c.text)
	if !slices.Contains([]string{"get", "get_bool", "get_int", "get_float"}, c.other) {
		r.recordFor(value.Name, "fetch", value.Name, c.other)
	}
}

// configVariable reads the module-level variables that the first generators wrote.
func configVariable(r *Reader, c *captures) {
	r.addConfigValue(c.name, nil, c.statement)
	configValue(r, c)
}

// configStub reads a line of config/__init__.pyi, which repeats vars.py for type checkers.
func configStub(r *Reader, c *captures) {
	if _, _, hasValue := c.expr.Cut("="); hasValue {
		r.recordUnknown(c.expr)
	}
	r.record("stub", api.Normalize(c.name), r.annotation(c.expr).shape)
	r.documented = c.name
}
