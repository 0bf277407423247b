package schemafile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
)

const (
	// maxYAMLItems bounds the parser's tree, which costs about 200 bytes an item.
	maxYAMLItems = 8_000_000
	// maxAliasGrowth bounds what aliases may add to a YAML schema, in bytes.
	maxAliasGrowth = 32 << 20
)

// YAML guesses a scalar's type from its spelling, but the key says what is meant:
// `version: 1.10` is not 1.1, and `secret: yes` is true.
var (
	textKeys = strings.Fields("name version displayName description deprecationMessage keywords required requiredInputs " +
		"defaults multiArgumentInputs environment pythonRequires")
	flagKeys = strings.Fields("secret plain isComponent isOverlay replaceOnChanges willReplaceOnChanges supportPack enabled " +
		"respectSchemaVersion liftSingleValueMethodReturns usesIOClasses mapCase")
)

func yamlToJSON(text []byte) ([]byte, error) {
	items := 0
	for _, mark := range []string{"\n", "\r", ",", "[", "{", ": ", "- "} {
		items += bytes.Count(text, []byte(mark))
	}
	if items > maxYAMLItems {
		return nil, invalid.Errorf("the schema has more than the limit of %d YAML lines and items", maxYAMLItems).
			Hint("convert it to JSON")
	}
	top, err := onlyDocument(text)
	if err != nil {
		return nil, err
	}
	w := jsonWriter{budget: 8*len(text) + maxAliasGrowth}
	err = w.value(top, "", 1)
	return w.out, err
}

func onlyDocument(text []byte) (*yaml.Node, error) {
	var top *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && (top == nil || top.Kind != yaml.MappingNode):
			return nil, invalid.Errorf("this is not a schema: it holds no JSON or YAML object").Hint(rightFileHint)
		case errors.Is(err, io.EOF):
			return top, nil
		case err != nil:
			return nil, invalid.Errorf("the schema is not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: ")).
				Hint("mend the file there; YAML is indented with spaces")
		case document.Content[0].ShortTag() == "!!null":
			// A stray `---` opens an empty document.
		case top != nil:
			return nil, invalid.Errorf("line %d: a second YAML document begins", document.Line).Hint("keep one schema to a file")
		default:
			top = document.Content[0]
		}
	}
}

type jsonWriter struct {
	out    []byte
	budget int // bytes of output and merged keys still allowed
}

func place(n *yaml.Node) string { return fmt.Sprintf("line %d, column %d", n.Line, n.Column) }

// enter follows an alias, and stops those that never end or that multiply.
func (w *jsonWriter) enter(n *yaml.Node, depth int) (*yaml.Node, error) {
	if len(w.out) > min(w.budget, MaxSize) {
		return nil, invalid.Errorf("%s: YAML aliases grow the schema by more than the limit of %d MiB", place(n), maxAliasGrowth>>20).
			Hint("share types with $ref instead")
	}
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if depth > maxDepth && n.Kind != yaml.ScalarNode {
		return nil, tooDeep(place(n))
	}
	return n, nil
}

func (w *jsonWriter) value(n *yaml.Node, key string, depth int) error {
	n, err := w.enter(n, depth)
	if err != nil {
		return err
	}
	switch n.Kind {
	case yaml.MappingNode:
		w.out = append(w.out, '{')
		err = w.members(n, map[string]bool{}, depth)
		w.out = append(w.out, '}')
	case yaml.SequenceNode:
		w.out = append(w.out, '[')
		for i := 0; i < len(n.Content) && err == nil; i++ {
			if i > 0 {
				w.out = append(w.out, ',')
			}
			err = w.value(n.Content[i], key, depth+1)
		}
		w.out = append(w.out, ']')
	default:
		err = w.scalar(n, key)
	}
	return err
}

// members writes the keys of a mapping that are not written yet, then those it merges with `<<`.
func (w *jsonWriter) members(n *yaml.Node, written map[string]bool, depth int) error {
	var merged []*yaml.Node
	lines := map[string]int{}
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return invalid.Errorf("%s: a key must be text", place(key)).Hint("put it in quotes")
		}
		if first, twice := lines[key.Value]; twice {
			return invalid.Errorf("%s: the key %q is already on line %d", place(key), key.Value, first).Hint("remove one of them")
		}
		lines[key.Value] = key.Line
		switch {
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, value)
		case !written[key.Value]:
			if len(written) > 0 {
				w.out = append(w.out, ',')
			}
			written[key.Value] = true
			name, _ := json.Marshal(key.Value)
			w.out = append(append(w.out, name...), ':')
			if err := w.value(value, key.Value, depth+1); err != nil {
				return err
			}
		}
	}
	return w.merge(merged, written, depth+1)
}

func (w *jsonWriter) merge(sources []*yaml.Node, written map[string]bool, depth int) error {
	const keyCost = 16 // an overridden key adds no output, but still costs time
	for _, alias := range sources {
		source, err := w.enter(alias, depth)
		if err != nil {
			return err
		}
		if source.Kind != yaml.MappingNode {
			return invalid.Errorf("%s: only a mapping can be merged with <<", place(alias))
		}
		w.budget -= keyCost * (1 + len(source.Content)/2)
		if err := w.members(source, written, depth); err != nil {
			return err
		}
	}
	return nil
}

func (w *jsonWriter) scalar(n *yaml.Node, key string) error {
	var value any = n.Value
	var flag bool
	var err error
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		value = nil
	case slices.Contains(flagKeys, key) && n.Style == 0 && n.Decode(&flag) == nil:
		value = flag
	case !slices.Contains(textKeys, key) && (tag == "!!bool" || tag == "!!int" || tag == "!!float"):
		err = n.Decode(&value)
	}
	text, unwritable := json.Marshal(value)
	if err != nil || unwritable != nil {
		return invalid.Errorf("%s: a schema cannot hold the value %q", place(n), n.Value).Hint("put it in quotes")
	}
	w.out = append(w.out, text...)
	return nil
}
