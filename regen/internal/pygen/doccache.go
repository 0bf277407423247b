package pygen

import (
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// cacheDocs makes pkg render each description once, and calls visit whenever one is asked for.
//
// The generator builds a Markdown parser and a renderer for every use of a description, and
// uses most of them many times: that is two thirds of its work. Pulumi has no hook for this, so
// we wrap the function that the package keeps in a private field. Should that field change,
// cacheDocs reports false and does nothing: the same bytes come out, more slowly, and a test fails.
// This is the only use of unsafe in the project.
func cacheDocs(pkg *schema.Package, visit func()) bool {
	field := reflect.ValueOf(pkg).Elem().FieldByName("interpretPulumiRefs")
	if field.Kind() != reflect.Func || field.IsNil() || field.Type().String() != renderSignature {
		return false
	}
	field = reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
	render := reflect.ValueOf(field.Interface())
	var rendered sync.Map
	var resolving sync.Mutex // the binder resolves a reference, and is not made for concurrent use
	field.Set(reflect.MakeFunc(field.Type(), func(args []reflect.Value) []reflect.Value {
		visit()
		text := args[0].String()
		if results, known := rendered.Load(text); known {
			return results.([]reflect.Value)
		}
		if mayHoldRef(text) {
			resolving.Lock()
			defer resolving.Unlock()
			return render.Call(args)
		}
		results := render.Call(args)
		rendered.Store(text, results)
		return results
	}))
	return true
}

const renderSignature = "func(string, schema.PulumiRefResolver, schema.interpretRefsOptions) (string, hcl.Diagnostics)"

// mayHoldRef looks for `{{% ref %}}`, the one thing whose rendering depends on where it stands.
func mayHoldRef(text string) bool {
	return strings.Contains(text, "{{%") && strings.Contains(text, "ref")
}
