// Package examples takes the Python programs that a provider's authors wrote out of its schema.
package examples

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Example is one program from the description of a resource or a function.
type Example struct {
	// Name is unique in the schema, and fit to be that of a folder.
	Name   string
	Source string
}

var pythonBlock = regexp.MustCompile("(?s)```python\r?\n(.*?)```")

// In returns the distinct examples of a schema in JSON, in a fixed order. Its one edit is to the
// import of the SDK, which the bridge writes as pulumi_NAME even where the package has another name.
func In(schema []byte) ([]Example, error) {
	var described struct {
		Name                 string
		Resources, Functions map[string]struct{ Description string }
		Language             struct{ Python struct{ PackageName string } }
	}
	if err := json.Unmarshal(schema, &described); err != nil {
		return nil, err
	}
	usualName := "pulumi_" + described.Name
	rightImport := strings.NewReplacer("import "+usualName+" ", "import "+cmp.Or(described.Language.Python.PackageName, usualName)+" ")
	var found []Example
	seen := map[string]bool{}
	for _, members := range []map[string]struct{ Description string }{described.Resources, described.Functions} {
		for _, token := range slices.Sorted(maps.Keys(members)) {
			for _, block := range pythonBlock.FindAllStringSubmatch(members[token].Description, -1) {
				if source := rightImport.Replace(block[1]); !seen[source] {
					seen[source] = true
					found = append(found, Example{Name: fmt.Sprintf("%03d_%s", len(found), lastWord(token)), Source: source})
				}
			}
		}
	}
	return found, nil
}

func lastWord(token string) string { return token[strings.LastIndexAny(token, `:/\.`)+1:] }
