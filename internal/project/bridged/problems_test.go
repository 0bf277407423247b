package bridged

import (
	"slices"
	"testing"

	"github.com/sdkregen/sdkregen/internal/project/bridged/mapping"
)

func TestOnlyNamesAreTakenFromABuildsOutput(t *testing.T) {
	const output = `go: https://hunter2@proxy.test: 401
error: TF resource "notes_folder" not mapped to the Pulumi provider
error: TF resource "notes_folder" not mapped to the Pulumi provider
error: TF resource "https://hunter2@proxy.test" not mapped to the Pulumi provider
error: TF data source "notes_tags" not mapped to the Pulumi provider
Pulumi token "notes:index/pad:Pad" is mapped to TF provider resource "notes_pad", but no such resource found. Remove the mapping and try again
warning: Pulumi token "t" is mapped to TF provider resource "notes_kept", but no such resource found. The mapping will be ignored
error: Resource notes_tag has a problem: "id" attribute is of type "Int", expected type "string".
warning: could not find docs for resource notes_note. Override the Docs property
error: could not find docs for data source notes_tags. Override the Docs property
	* "notes_share_link": could not find a module that prefixes 'share_link' in '[]string{"pad_"}'
`
	want := []problem{
		{unmapped, mapping.Resource, "notes_folder"}, {unmapped, mapping.DataSource, "notes_tags"}, {gone, mapping.Resource, "notes_pad"},
		{needsID, "", "notes_tag"}, {needsDocs, mapping.DataSource, "notes_tags"}, {needsModule, "", "notes_share_link"},
	}
	if got := problemsIn(output); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
