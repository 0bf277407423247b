package pulumiproj

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

var firstIndent = regexp.MustCompile(`^\s*\{\r?\n([ \t]+)`)

// savedLike lays out a JSON schema as the old file was, so that the diff shows only what changed.
func savedLike(name string, old, schema []byte) ([]byte, error) {
	var text bytes.Buffer
	if path.Ext(name) == ".gz" {
		packer := gzip.NewWriter(&text)
		_, _ = packer.Write(schema)
		err := packer.Close()
		return text.Bytes(), err
	}
	saved, err := textfile.Decode(name, old)
	if err != nil {
		return nil, err
	}
	indent := firstIndent.FindStringSubmatch(saved.Text)
	switch {
	case path.Ext(name) == ".yaml" || path.Ext(name) == ".yml":
		err = writeYAML(&text, schema)
	case indent != nil:
		err = json.Indent(&text, schema, "", indent[1])
	case old == nil:
		err = json.Indent(&text, schema, "", "  ")
	default:
		err = json.Compact(&text, schema)
	}
	content := strings.TrimRight(text.String(), "\n")
	if old == nil || strings.HasSuffix(saved.Text, "\n") {
		content += "\n"
	}
	return saved.Splice(0, len(saved.Text), content), err
}

// writeYAML goes through nodes, which keep the order of keys.
func writeYAML(w io.Writer, schema []byte) error {
	var document yaml.Node
	if err := yaml.Unmarshal(schema, &document); err != nil {
		return err
	}
	var unstyle func(*yaml.Node)
	unstyle = func(node *yaml.Node) {
		node.Style = 0
		for _, child := range node.Content {
			unstyle(child)
		}
	}
	unstyle(&document)
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(&document), encoder.Close())
}
