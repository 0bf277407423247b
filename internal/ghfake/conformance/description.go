package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/routers"

	"github.com/sdkregen/sdkregen/internal/sys/cache"
)

// description loads GitHub's OpenAPI description one operation at a time. The whole takes seconds
// to load, so each operation is cut out with what it refers to, and kept in a folder beside it.
// Installing another version removes that folder.
type description struct {
	cacheDir string
	whole    func() (object, error)

	mu     sync.Mutex
	routes map[string]*routers.Route
}

type object = map[string]any

func newDescription(file string) *description {
	return &description{
		cacheDir: filepath.Join(filepath.Dir(file), "operations"),
		routes:   map[string]*routers.Route{},
		whole: sync.OnceValues(func() (whole object, err error) {
			data, err := os.ReadFile(file)
			if err == nil {
				err = json.Unmarshal(data, &whole)
			}
			return whole, err
		}),
	}
}

func (d *description) route(method, path string) (*routers.Route, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	name := method + strings.ReplaceAll(path, "/", ".") + ".json"
	if route := d.routes[name]; route != nil {
		return route, nil
	}
	data, err := cache.ReadThrough(filepath.Join(d.cacheDir, name), func() ([]byte, error) { return d.cut(method, path) })
	if err != nil {
		return nil, err
	}
	spec, err := openapi3.NewLoader().LoadFromData(data)
	if err != nil {
		return nil, err
	}
	item := spec.Paths.Value(path)
	d.routes[name] = &routers.Route{Spec: spec, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)}
	return d.routes[name], nil
}

// cut returns a description of one operation.
func (d *description) cut(method, path string) ([]byte, error) {
	whole, err := d.whole()
	if err != nil {
		return nil, err
	}
	method = strings.ToLower(method)
	operation := lookUp(whole, "paths", path, method)
	if operation == nil {
		return nil, fmt.Errorf("GitHub has no operation %s %s", method, path)
	}
	components := map[string]object{}
	collect(whole, operation, components)
	return json.Marshal(object{
		"openapi": whole["openapi"], "info": whole["info"], "paths": object{path: object{method: operation}}, "components": components,
	})
}

func lookUp(node any, keys ...string) any {
	for _, key := range keys {
		fields, _ := node.(object)
		node = fields[key]
	}
	return node
}

// collect adds the components that node refers to, and drops its examples.
func collect(whole object, node any, components map[string]object) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			collect(whole, child, components)
		}
	case object:
		delete(node, "examples")
		if ref, ok := node["$ref"].(string); ok {
			kind, name, _ := strings.Cut(strings.TrimPrefix(ref, "#/components/"), "/")
			if components[kind] == nil {
				components[kind] = object{}
			}
			if components[kind][name] == nil {
				components[kind][name] = lookUp(whole, "components", kind, name)
				collect(whole, components[kind][name], components)
			}
		}
		for _, child := range node {
			collect(whole, child, components)
		}
	}
}
