package bridged

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const sampleMakefile = "generate_sdks := no\nURL = https://generate_sdks:80\n# generate_sdks: no\n.PHONY: generate_sdks\n" +
	"help:\n\t@echo generate_sdks: no\ninclude Makefile missing.mk ../outside.mk $(wildcard .mk/*.mk)\n"

func TestGenerateTargets(t *testing.T) {
	for included, want := range map[string]string{
		"tfgen: schema\nschema:\ngenerate_python:\ngenerate_sdks: generate_python\n": "tfgen generate_sdks",
		"schema \\\r\n generate_python: bin/tfgen\r\n":                               "schema generate_python",
		"tfgen:: plugins\nbuild_sdks:: build_python\nbuild_python: V := 1\n":         "tfgen build_sdks",
		"generate_sdks:\n": "",
	} {
		text, err := readMakefiles(fstest.MapFS{"Makefile": {Data: []byte(sampleMakefile)}, ".mk/a.mk": {Data: []byte(included)}}, ".")
		if err != nil {
			t.Fatal(err)
		}
		b := build{makefile: text}
		got, err := b.generateTargets()
		if strings.Join(got, " ") != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", included, got, err, want)
		}
	}
}

func FuzzScanMakefile(f *testing.F) {
	f.Add(sampleMakefile)
	f.Fuzz(func(t *testing.T, text string) {
		if targets, _ := scanMakefile(text + "\n\ntfgen:\n"); !slices.Contains(targets, "tfgen") {
			t.Errorf("the text hides a rule after it: %q", targets)
		}
	})
}
