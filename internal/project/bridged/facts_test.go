package bridged

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOnlyNamesAreTakenFromABuildsOutput(t *testing.T) {
	const output = `go: https://hunter2@proxy.test: 401
error: TF resource "notes_folder" not mapped to the Pulumi provider
error: TF resource "notes_folder" not mapped to the Pulumi provider
error: TF resource "https://hunter2@proxy.test" not mapped to the Pulumi provider
error: TF data source "notes_tags" not mapped to the Pulumi provider
Pulumi token "notes:index/pad:Pad" is mapped to TF provider resource "notes_pad", but no such resource found.
error: Resource notes_tag has a problem: "id" attribute is of type "Int", expected type "string".
`
	want := []string{
		"the resource notes_folder has no mapping in provider/resources.go",
		"the data source notes_tags has no mapping in provider/resources.go",
		"provider/resources.go maps notes_pad, which the upstream no longer has",
		"the resource notes_tag needs an id in provider/resources.go",
	}
	if diff := cmp.Diff(want, factsIn(output)); diff != "" {
		t.Error(diff)
	}
}
