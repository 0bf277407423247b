package main

import (
	"encoding/json"
	"fmt"
	"regexp"
)

// scaleSchema takes a schema's resources, functions and types several times. Each copy goes into
// modules of its own (index0, index1, ...), so the result has the shape of a large provider.
//
// Like Pulumi's tools, it escapes < and >, which plain.PythonOnly relies on.
func scaleSchema(text []byte, times int) ([]byte, error) {
	var schema map[string]json.RawMessage
	var name string
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(schema["name"], &name); err != nil {
		return nil, fmt.Errorf("the schema's name: %w", err)
	}
	// module matches a token up to the end of its module's first part, in a key or in a $ref.
	module := regexp.MustCompile(`("(?:#/(?:types|resources)/)?` + regexp.QuoteMeta(name) + `:[A-Za-z0-9]+)([/:%])`)
	scaled := map[string]any{}
	for key, value := range schema {
		scaled[key] = value
		if key != "resources" && key != "functions" && key != "types" {
			continue
		}
		members := map[string]json.RawMessage{}
		err := json.Unmarshal(value, &members)
		for i := 0; i < times-1 && err == nil; i++ {
			err = json.Unmarshal(module.ReplaceAll(value, fmt.Appendf(nil, "${1}%d${2}", i)), &members)
		}
		if err != nil {
			return nil, fmt.Errorf("the schema's %s: %w", key, err)
		}
		scaled[key] = members
	}
	return json.MarshalIndent(scaled, "", "  ")
}
