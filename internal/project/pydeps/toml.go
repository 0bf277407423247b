package pydeps

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// maxTOMLItems bounds a pyproject.toml, or one package of a lock file. The parser's time grows with the square of the keys.
const maxTOMLItems = 50_000

func readTOML(tree fs.FS, name string, into any) error {
	file, err := textfile.Read(tree, name)
	if err != nil {
		return err
	}
	if hasTooManyItems(file.Text) {
		return fault.Input("%s has more than %d keys and values", name, maxTOMLItems).Hint("move what is no setting out of that file")
	}
	return decodeTOML(name, file.Text, into)
}

// hasTooManyItems counts the signs that keys and values need, so it errs on the high side.
func hasTooManyItems(text string) bool {
	items := 0
	for _, sign := range []string{"=", ",", ".", "["} {
		items += strings.Count(text, sign)
	}
	return items > maxTOMLItems
}

func decodeTOML(name, text string, into any) error {
	err := toml.Unmarshal([]byte(text), into)
	if err == nil {
		return nil
	}
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.Contains(cause, "struct field") { // the rest names Go's types
		cause = "this value is of the wrong type"
	}
	line := 1
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = placed.Position()
	}
	return fault.Input("%s:%d: %.200s", name, line, cause).Hint("mend the TOML there")
}

// only returns the values of one type in a TOML value that may be one value or a list of them.
func only[T any](value any) []T {
	if values, ok := value.([]T); ok {
		return values
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var values []T
	for _, item := range items {
		if typed, ok := item.(T); ok {
			values = append(values, typed)
		}
	}
	return values
}

func stringAt(table map[string]any, key string) string {
	text, _ := table[key].(string)
	return text
}
