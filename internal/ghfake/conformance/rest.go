package conformance

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"

	"github.com/sdkregen/sdkregen/internal/ghfake"
)

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

func (c *Checker) checkREST(x ghfake.Exchange) error {
	method, path, ok := strings.Cut(strings.ReplaceAll(x.Route, "...}", "}"), " ")
	if !ok {
		return errors.New("the local GitHub has no such operation")
	}
	route, err := c.rest.route(method, path)
	if err != nil {
		return err
	}

	options := &openapi3filter.Options{SkipSettingDefaults: true, IncludeResponseStatus: true}
	options.WithCustomSchemaErrorFunc(func(err *openapi3.SchemaError) string {
		return fmt.Sprintf("at /%s: %s", strings.Join(err.JSONPointer(), "/"), err.Reason)
	})
	input := &openapi3filter.RequestValidationInput{
		Request: x.Request.Clone(context.Background()), Route: route, PathParams: map[string]string{}, Options: options,
	}
	input.Request.Body = io.NopCloser(bytes.NewReader(x.RequestBody))
	for _, m := range pathParameter.FindAllStringSubmatch(path, -1) {
		// The root folder's path is empty, which the validator takes for missing.
		input.PathParams[m[1]] = cmp.Or(x.Request.PathValue(m[1]), "/")
	}
	if err := checkNames(route.Operation, x); err != nil {
		return err
	}
	if err := openapi3filter.ValidateRequest(context.Background(), input); err != nil {
		return err
	}
	return checkReply(input, x)
}

// checkNames catches misspelt parameters and fields, which GitHub and its description let pass.
func checkNames(operation *openapi3.Operation, x ghfake.Exchange) error {
	for name := range x.Request.URL.Query() {
		if operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			return fmt.Errorf("unknown query parameter %q", name)
		}
	}
	var fields object
	_ = json.Unmarshal(x.RequestBody, &fields) // other bodies are the validator's business
	for name := range fields {
		if operation.RequestBody == nil || !hasProperty(operation.RequestBody.Value.Content.Get("application/json").Schema, name) {
			return fmt.Errorf("unknown field %q in the request", name)
		}
	}
	return nil
}

func hasProperty(schema *openapi3.SchemaRef, name string) bool {
	for _, choice := range schema.Value.OneOf {
		if hasProperty(choice, name) {
			return true
		}
	}
	return schema.Value.Properties[name] != nil
}

func checkReply(input *openapi3filter.RequestValidationInput, x ghfake.Exchange) error {
	listed := input.Route.Operation.Responses.Status(x.Status) != nil
	switch {
	case !listed && x.Status >= http.StatusMultipleChoices:
		// Any operation can redirect or refuse, and the description lists that for only some.
		var body struct{ Message string }
		if json.Unmarshal(x.Body, &body) != nil || body.Message == "" {
			return fmt.Errorf("the reply with status %d has no message", x.Status)
		}
		return nil
	case x.Header.Get("Content-Type") == "application/vnd.github.raw":
		// The description has raw replies in its prose only.
		if !strings.Contains(input.Route.Operation.Description, "application/vnd.github.raw") {
			return errors.New("the operation has no raw reply")
		}
		return nil
	}
	return openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: x.Status, Header: x.Header,
		Body: io.NopCloser(bytes.NewReader(x.Body)), Options: input.Options,
	})
}
