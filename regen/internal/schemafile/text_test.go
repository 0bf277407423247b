package schemafile

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
)

func gzipped(text []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(text)
	_ = w.Close()
	return packed.Bytes()
}

func TestSchemasAsPeopleSaveThem(t *testing.T) {
	encodings := []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for _, text := range []string{
		"\n{\n\t\"name\": \"garden\",\n\t\"description\": \"Málaga 🌱\\nbeds\"\n}\n",
		"# A comment.\n---\nname: garden # another\ndescription: |-\n  Málaga 🌱\n  beds\n---\n",
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			for _, enc := range encodings {
				saved, _ := enc.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", lineEnd)))
				for _, data := range [][]byte{saved, gzipped(saved)} {
					if spec, err := Decode(data); err != nil || spec.Name != "garden" || spec.Description != "Málaga 🌱\nbeds" {
						t.Errorf("%v with %q: got %+v, %v", enc, lineEnd, spec, err)
					}
				}
			}
		}
	}
}

func TestOtherEncodingsAreRefused(t *testing.T) {
	unmarked := []encoding.Encoding{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	for _, enc := range slices.Concat(unmarked, utf32.All, []encoding.Encoding{utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)}) {
		saved, _ := enc.NewEncoder().Bytes([]byte(`{"name": "garden"}`))
		wantRefusal(t, saved, "save it as UTF-8")
	}
}

func TestNormalizeReturnsPlainJSONItself(t *testing.T) {
	data := []byte(` {"name": "garden"}`)
	if got, err := Normalize(data); err != nil || &got[0] != &data[0] || len(got) != len(data) {
		t.Errorf("got a copy, or %v", err)
	}
}

var yamlCases = map[string]string{
	"version: 1.10": `{"version":"1.10"}`,
	"secret: yes\nplain: True\nenabled: 'no'":      `{"secret":true,"plain":true,"enabled":"no"}`,
	"value: no\ndefault: 1.50\nconst: 0x10":        `{"value":"no","default":1.5,"const":16}`,
	"default: 2024-01-01\nvalue: true\nlicense: ~": `{"default":"2024-01-01","value":true,"license":null}`,
	"required: [on, 404]\n404: x\ntrue: y":         `{"required":["on","404"],"404":"x","true":"y"}`,
	"a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}\nc: *a": `{"a":{"x":1,"y":2},"b":{"y":3,"x":1},"c":{"x":1,"y":2}}`,
	"a: &a {x: 1}\nb: {<<: [*a, {x: 2, z: 3}]}":    `{"a":{"x":1},"b":{"x":1,"z":3}}`,
}

func TestYAMLKeepsItsMeaning(t *testing.T) {
	for text, want := range yamlCases {
		if got, err := Normalize([]byte(text)); string(got) != want {
			t.Errorf("%s\n got %s, %v\nwant %s", text, got, err, want)
		}
	}
}

// laughs returns YAML in which each line uses the one before it nine times.
func laughs(format string) string {
	text := "l0: &l0 {a: ha}\n"
	for i := 1; i < 20; i++ {
		text += fmt.Sprintf("l%d: &l%d "+format+"\n", i, i, strings.Repeat(fmt.Sprintf("*l%d,", i-1), 9))
	}
	return text
}

var refusals = map[string]string{
	"":                                  "is empty",
	"# only a comment":                  "no JSON or YAML object",
	"404: Not Found":                    `no "name"`,
	"Not Found":                         "no JSON or YAML object",
	"name: a\nruntime: python":          "project or plugin file",
	"name: a\nresuorces: {}":            `did you mean "resources"`,
	"[]":                                "is a list",
	"<!DOCTYPE html>":                   "web page",
	"version https://git-lfs.github.co": "Git LFS pointer",
	"\x1f\x8bcut":                       "gzip data is damaged",
	"{\n\"name\": \"M\xe1laga\"}":       "line 2, column 11: the byte 0xE1 is not UTF-8",
	"{\n  \"name\": \"é\" \"x\"}":       "line 2, column 15",
	"{\"name\": \"a\",\n}":              "remove the comma",
	"// why\n{}":                        "JSON has no comments",
	"{\n<<<<<<< HEAD\n":                 "merge conflict",
	`{"name": "a`:                       "cut short",
	`{"name": "a", "version": 1.10}`:    `key "version": expected a string, found number`,
	"name: a\n\tversion: 1":             "line 2",
	"name: a\nname: b":                  `line 2, column 1: the key "name" is already on line 1`,
	"name: a\n---\nname: b":             "second YAML document",
	"name: a\nconst: .inf":              "line 2, column 8",
	"? [a]\n: b":                        "a key must be text",
	"a: {<<: 1}":                        "only a mapping",
	"a: &a [*a]":                        "nests deeper",
	"a: &a {<<: *a}":                    "nests deeper",
	strings.Repeat(`{"a":`, 201):        "line 1, column 1001: the schema nests deeper",
}

func wantRefusal(t *testing.T, data []byte, want string) {
	t.Helper()
	if _, err := Decode(data); !errors.Is(err, invalid.Err) || !strings.Contains(err.Error(), want) {
		t.Errorf("%.40q: got %v, want %q", data, err, want)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range refusals {
		wantRefusal(t, []byte(text), want)
	}
}

func TestLimits(t *testing.T) {
	wantRefusal(t, bytes.Repeat(gzipped(make([]byte, 8<<20)), 1000), "larger than the limit of 512 MiB")
	wantRefusal(t, []byte(laughs("[%s]")), "aliases grow")
	wantRefusal(t, []byte(laughs("{<<: [%s]}")), "aliases grow")
	wantRefusal(t, []byte("a: ["+strings.Repeat("1,", maxYAMLItems)+"]"), "YAML lines and items")
	if _, err := Decode([]byte(`{"name": "a", "description": "\"` + strings.Repeat("[", 2*maxDepth) + `"}`)); err != nil {
		t.Errorf("brackets in text counted as nesting: %v", err)
	}
}

func FuzzNormalize(f *testing.F) {
	for _, seeds := range []map[string]string{yamlCases, refusals} {
		for text := range seeds {
			f.Add([]byte(text))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Decode(data); err != nil && !errors.Is(err, invalid.Err) {
			t.Fatalf("not the input's fault: %v", err)
		}
		text, err := Normalize(data)
		if err != nil {
			return
		}
		if again, err := Normalize(text); err != nil || !bytes.Equal(again, text) || !json.Valid(text) || !utf8.Valid(text) {
			t.Fatalf("%q is not plain JSON: %v", text, err)
		}
	})
}
