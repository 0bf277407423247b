package bridged

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRenamingInSource(t *testing.T) {
	const before = `package provider

import (
	"a.test/tf"
	up "a.test/tf/provider"
	"a.test/tf/sdk/client"
	"a.test/tfgen"
)

// See "a.test/tf/provider".
var info = Info{Repository: "a.test/tf", TFProviderModuleVersion: ""}
`
	const after = `package provider

import (
	"a.test/tf/sdk/client"
	"a.test/tf/v2"
	up "a.test/tf/v2/provider"
	"a.test/tfgen"
)

// See "a.test/tf/provider".
var info = Info{Repository: "a.test/tf", TFProviderModuleVersion: "v2"}
`
	rename := renaming{old: "a.test/tf", new: "a.test/tf/v2", others: []string{"a.test/tf/sdk"}}
	if diff := cmp.Diff(after, string(editLiterals([]byte(before), rename.inImportsAndDocsVersion))); diff != "" {
		t.Error(diff)
	}

	if diff := cmp.Diff(after, string(editLiterals([]byte(after), rename.inImportsAndDocsVersion))); diff != "" {
		t.Errorf("renamed twice:\n%s", diff)
	}

	const unformatted = "\ufeffpackage p\r\nimport   \"a.test/tf/x\"\r\n"
	if got, want := string(editLiterals([]byte(unformatted), rename.inImportsAndDocsVersion)), strings.Replace(unformatted, "/x", "/v2/x", 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
