package pysyntax_test

import (
	"fmt"
	"hash/crc32"
	"reflect"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// dumper spells a tree as testdata/oracle.py does: each node with all its fields, in their order.
type dumper struct {
	module *pysyntax.Module
	out    strings.Builder
	nodes  int
}

// notInCPython are the fields that its ast lacks, or has in another form.
var notInCPython = map[string]bool{"WithItem.Span": true, "MatchCase.Span": true, "CompClause.Span": true, "Field.Echo": true, "Field.Conversion": true}

func dump(module *pysyntax.Module) string {
	d := dumper{module: module, nodes: 1}
	d.value(reflect.ValueOf(module.Body))
	pysyntax.Inspect(module, func(pysyntax.Node) bool {
		d.nodes--
		return true
	})
	if d.nodes != 0 {
		fmt.Fprintf(&d.out, " and Inspect misses %d nodes", d.nodes)
	}
	return d.out.String()
}

func (d *dumper) value(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Slice:
		d.out.WriteString("[")
		for i := range v.Len() {
			if i > 0 {
				d.out.WriteString(" ")
			}
			d.value(v.Index(i))
		}
		d.out.WriteString("]")
	case v.IsZero() && (v.Kind() == reflect.Interface || v.Kind() == reflect.String || v.Kind() == reflect.Struct):
		d.out.WriteString("-")
	case v.Kind() == reflect.Interface:
		d.value(v.Elem())
	case v.Kind() == reflect.Pointer:
		d.node(v)
	default:
		d.plain(v.Interface())
	}
}

func (d *dumper) plain(value any) {
	switch value := value.(type) {
	case pysyntax.Span:
		fmt.Fprint(&d.out, value.Start, value.End)
	case pysyntax.Ident:
		d.out.WriteString(value.Name)
		// CPython has no position for such a name, so it is held to the source.
		if text := strings.Join(strings.Fields(strings.ReplaceAll(d.module.Text(value.Span), `\`, "")), ""); norm.NFKC.String(text) != value.Name {
			fmt.Fprintf(&d.out, " at %q", text)
		}
	default:
		fmt.Fprint(&d.out, value)
	}
}

func (d *dumper) node(pointer reflect.Value) {
	d.nodes++
	node := pointer.Elem()
	d.out.WriteString("(" + node.Type().Name())
	for i := range node.NumField() {
		field := node.Type().Name() + "." + node.Type().Field(i).Name
		if notInCPython[field] {
			continue
		}
		d.out.WriteString(" ")
		if field == "Str.Literals" {
			d.plain(d.checksum(pointer.Interface().(*pysyntax.Str)))
			continue
		}
		d.value(node.Field(i))
	}
	d.out.WriteString(")")
}

func (d *dumper) checksum(text *pysyntax.Str) uint32 {
	if strings.Contains(d.module.Text(text.Span), `\N{`) {
		return 0
	}
	return crc32.ChecksumIEEE([]byte(text.Value()))
}
