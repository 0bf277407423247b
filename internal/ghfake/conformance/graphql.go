package conformance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/sdkregen/sdkregen/internal/ghfake"
)

func loadSchema(file string) (*ast.Schema, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	document, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Name: "schema.graphql", Input: string(text)})
	if err != nil {
		return nil, err
	}
	// GitHub deprecates fields of a type but not of its interface, which the validator refuses.
	for _, definition := range document.Definitions {
		for _, field := range definition.Fields {
			field.Directives = nil
		}
	}
	return validator.ValidateSchemaDocument(document)
}

func (c *Checker) checkGraphQL(x ghfake.Exchange) error {
	schema, err := c.schema()
	if err != nil {
		return err
	}
	var request struct {
		Query     string
		Variables object
	}
	if err := json.Unmarshal(x.RequestBody, &request); err != nil {
		return err
	}
	query, problems := gqlparser.LoadQueryWithRules(schema, request.Query, nil)
	if len(problems) > 0 {
		return problems
	}
	if len(query.Operations) != 1 {
		return fmt.Errorf("the query has %d operations", len(query.Operations))
	}
	if _, err := validator.VariableValues(schema, query.Operations[0], request.Variables); err != nil {
		return err
	}

	var reply struct {
		Data   any
		Errors []struct{ Message string }
	}
	if err := json.Unmarshal(x.Body, &reply); err != nil || x.Status != http.StatusOK || len(reply.Errors) > 0 {
		return err
	}
	return checkSelection(schema, query.Operations[0].SelectionSet, reply.Data)
}

// checkSelection checks that a reply has just the fields asked for.
func checkSelection(schema *ast.Schema, selection ast.SelectionSet, data any) error {
	reply, _ := data.(object)
	typeName, _ := reply["__typename"].(string)
	asked := fieldsFor(schema, selection, typeName)
	if len(reply) != len(asked) {
		return fmt.Errorf("the reply has %d fields where %d were asked for", len(reply), len(asked))
	}
	for _, field := range asked {
		value, present := reply[field.Alias]
		if !present {
			return fmt.Errorf("the reply lacks %q", field.Alias)
		}
		if err := checkValue(schema, field, field.Definition.Type, value); err != nil {
			return err
		}
	}
	return nil
}

// fieldsFor spreads the fragments that apply to a type. Where the reply names none, all do.
func fieldsFor(schema *ast.Schema, selection ast.SelectionSet, typeName string) []*ast.Field {
	var fields []*ast.Field
	spread := func(condition string, inner ast.SelectionSet) {
		if typeName == "" || slices.Contains(schema.PossibleTypes[condition], schema.Types[typeName]) {
			fields = append(fields, fieldsFor(schema, inner, typeName)...)
		}
	}
	for _, selected := range selection {
		switch selected := selected.(type) {
		case *ast.Field:
			fields = append(fields, selected)
		case *ast.InlineFragment:
			spread(selected.TypeCondition, selected.SelectionSet)
		case *ast.FragmentSpread:
			spread(selected.Definition.TypeCondition, selected.Definition.SelectionSet)
		}
	}
	return fields
}

func checkValue(schema *ast.Schema, field *ast.Field, kind *ast.Type, value any) error {
	fits := false
	switch value := value.(type) {
	case nil:
		fits = !kind.NonNull
	case []any:
		fits = kind.Elem != nil
		for i := 0; fits && i < len(value); i++ {
			if err := checkValue(schema, field, kind.Elem, value[i]); err != nil {
				return err
			}
		}
	case object:
		if kind.Elem == nil && len(field.SelectionSet) > 0 {
			return checkSelection(schema, field.SelectionSet, value)
		}
	case float64:
		fits = kind.NamedType == "Int"
	case bool:
		fits = kind.NamedType == "Boolean"
	case string:
		named := schema.Types[kind.NamedType]
		fits = named != nil && (named.EnumValues.ForName(value) != nil || named.Kind == ast.Scalar && named.Name != "Int" && named.Name != "Boolean")
	}
	if !fits {
		return fmt.Errorf("%q in the reply is no %s", field.Alias, kind)
	}
	return nil
}
