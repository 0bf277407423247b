package analysis

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// schemaPair is what the two schemas say and the Python does not.
type schemaPair struct {
	before, after replacementMarks
	// unmarked is Result.ReplacementsUnmarked.
	unmarked bool
}

// replacementMarks says which inputs one schema marks with willReplaceOnChanges.
type replacementMarks struct {
	// known is false without a schema, and for a provider whose schemas mark nothing.
	known     bool
	Resources map[string]struct {
		Inputs schemaProperties `json:"inputProperties"`
	} `json:"resources"`
	Types map[string]struct {
		Properties schemaProperties `json:"properties"`
	} `json:"types"`
	// typeTokens maps the normalized name of an XArgs class to the tokens that it may come from.
	typeTokens map[string][]string
}

type schemaProperties map[string]struct {
	WillReplace bool `json:"willReplaceOnChanges"`
}

// parameterization matches the key that the schemas of the terraform-provider plugin have, and no property of that name.
var parameterization = regexp.MustCompile(`"baseProvider"\s*:\s*\{\s*"(name|version)"`)

func readSchemas(oldSchema, newSchema []byte) (schemaPair, error) {
	var pair schemaPair
	if len(oldSchema) == 0 || len(newSchema) == 0 {
		return pair, nil
	}
	mark := []byte(`"willReplaceOnChanges"`)
	marked := bytes.Contains(oldSchema, mark) || bytes.Contains(newSchema, mark)
	pair.unmarked = !marked && parameterization.Match(newSchema)
	relevant := marked && !bytes.Equal(oldSchema, newSchema)
	var oldErr error
	var group sync.WaitGroup
	group.Go(func() { oldErr = pair.before.read("old", oldSchema, relevant) })
	newErr := pair.after.read("new", newSchema, relevant)
	group.Wait()
	return pair, errors.Join(oldErr, newErr)
}

// read decodes a schema only if it is relevant, as a large one takes seconds.
func (m *replacementMarks) read(which string, schema []byte, relevant bool) error {
	m.known, m.typeTokens = relevant, map[string][]string{}
	schema = bytes.TrimSpace(bytes.TrimPrefix(schema, []byte("\ufeff")))
	if !bytes.HasPrefix(schema, []byte("{")) {
		return fmt.Errorf("the %s schema %w", which, ErrInvalidSchema)
	}
	if !relevant {
		return nil
	}
	if err := json.Unmarshal(schema, m); err != nil {
		return fmt.Errorf("the %s schema %w: %w", which, ErrInvalidSchema, err)
	}
	for _, token := range slices.Sorted(maps.Keys(m.Types)) {
		class := normalClassName(token) + "args"
		m.typeTokens[class] = append(m.typeTokens[class], token)
	}
	return nil
}

func normalClassName(token string) string {
	return api.Normalize(token[strings.LastIndexByte(token, ':')+1:])
}

// mayDifferIn returns a test for the names of the files whose inputs the two schemas mark differently.
func (p schemaPair) mayDifferIn() func(name string) bool {
	differ := func(old, current schemaProperties) bool {
		for name, property := range current {
			if was, existed := old[name]; existed && was != property {
				return true
			}
		}
		return false
	}
	stems := map[string]bool{}
	for token, resource := range p.after.Resources {
		stems[normalClassName(token)] = stems[normalClassName(token)] || differ(p.before.Resources[token].Inputs, resource.Inputs)
	}
	for token, object := range p.after.Types {
		stems["inputs"] = stems["inputs"] || differ(p.before.Types[token].Properties, object.Properties)
	}
	return func(name string) bool { return stems[api.Normalize(strings.TrimSuffix(path.Base(name), ".py"))] }
}

// apply returns a definition with Replaces set on its marked inputs. It copies the definition, as
// the other side may have the same one.
func (m replacementMarks) apply(def *api.Def) *api.Def {
	var properties schemaProperties
	switch {
	case len(m.Resources) == 0:
	case def.Kind == api.Resource:
		properties = m.Resources[def.Token].Inputs
	case def.Kind == api.InputType:
		properties = m.Types[tokenInModule(def.Module, m.typeTokens[api.Normalize(def.Name)])].Properties
	}
	marked := map[string]bool{}
	for name, property := range properties {
		if property.WillReplace {
			marked[api.Normalize(name)] = true
		}
	}
	if len(marked) == 0 {
		return def
	}
	copied := *def
	copied.Inputs = slices.Clone(def.Inputs)
	for i, input := range def.Inputs {
		copied.Inputs[i].Replaces = marked[api.Normalize(input.Name)]
	}
	return &copied
}

// tokenInModule picks the token whose module is most like a Python module, or "".
func tokenInModule(module string, tokens []string) string {
	if len(tokens) == 1 {
		return tokens[0]
	}
	module = api.Normalize(cmp.Or(module, "index"))
	best := ""
	for _, token := range tokens {
		_, rest, _ := strings.Cut(token, ":")
		whole, _, _ := strings.Cut(rest, ":")
		first, _, _ := strings.Cut(cmp.Or(whole, "index"), "/")
		if api.Normalize(whole) == module || api.Normalize(first) == module {
			return token
		}
		if best == "" && strings.HasPrefix(api.Normalize(whole), module) {
			best = token
		}
	}
	return best
}
