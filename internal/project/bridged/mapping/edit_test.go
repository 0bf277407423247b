package mapping

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const provider = `package provider

var prov = tfbridge.ProviderInfo{
	Resources: map[string]*tfbridge.ResourceInfo{
		// Main
		"acme_box":  {Tok: makeResource(mainMod, "Box")}, // the first one
		"acme_user": {Tok: makeResource(mainMod, "User")},

		// DNS
		"acme_dns_zone": {
			Tok:  makeResource(dnsMod, "Zone"),
			Docs: &tfbridge.DocInfo{Source: "zone.md"},
		},
		"acme_oauth_app":     {Tok: makeResource(mainMod, "OAuthApp")},
		"acme_disk_image_v2": {Tok: makeResource(diskMod, "Image")},
		"acme_mail_inbox":    &tfbridge.ResourceInfo{Tok: "acme:mail/inbox:Inbox"},
		"acme_queue_topic":   whole(queueMod, "Topic"),
		"acme_tuned":         {Fields: tuned},
	},
	DataSources: map[string]*info.DataSource{
		"acme_box": {Tok: makeDataSource(mainMod, "getBox")},
	},
}
`

func parse(t *testing.T, source string) []*File {
	t.Helper()
	file, err := Parse("resources.go", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return []*File{file}
}

func TestANewTokenFollowsItsClosestSibling(t *testing.T) {
	for _, test := range []struct {
		kind       Kind
		name, want string
	}{
		{Resource, "acme_crate", `{Tok: makeResource(mainMod, "Crate")},`},
		{Resource, "acme_box_lid", `{Tok: makeResource(mainMod, "BoxLid")},`},
		{Resource, "acme_dns_mx_record", "{\n\t\t\tTok: makeResource(dnsMod, \"MxRecord\"),\n\t\t},"},
		{Resource, "acme_dns", "{\n\t\t\tTok: makeResource(dnsMod, \"Dns\"),\n\t\t},"},
		{Resource, "acme_oauth_scope", `{Tok: makeResource(mainMod, "OAuthScope")},`},
		{Resource, "acme_disk_volume_v3", `{Tok: makeResource(diskMod, "Volume")},`},
		{Resource, "acme_mail_rule", `&tfbridge.ResourceInfo{Tok: "acme:mail/rule:Rule"},`},
		{Resource, "acme_queue_policy", `whole(queueMod, "Policy"),`},
		{DataSource, "acme_crates", `{Tok: makeDataSource(mainMod, "getCrates")},`},
		{DataSource, "acme_dns_zone", `{Tok: makeDataSource(dnsMod, "getZone")},`},
	} {
		change, err := Add(parse(t, provider), test.kind, test.name)
		text := string(change.Content)
		after := text[strings.LastIndex(text, `"`+test.name+`":`)+1:]
		if err != nil || !strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(after, test.name+`":`), " "), test.want) {
			t.Errorf("%s %s: %v, want %s in:\n%s", test.kind, test.name, err, test.want, text)
		}
		// Removing it again shows that nothing else changed.
		removed, err := Remove(parse(t, text), test.kind, test.name)
		if diff := cmp.Diff(provider, string(removed.Content)); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", test.name, err, diff)
		}
	}
}

func TestAFileKeepsItsOwnForm(t *testing.T) {
	const sibling, added = "// the first one\n", "\t\t\"acme_cup\": {Tok: makeResource(mainMod, \"Cup\")},\n"
	for name, form := range map[string]func(string) string{
		"not gofmt'd": func(text string) string { return strings.ReplaceAll(text, "\t", "  ") },
		"a BOM":       func(text string) string { return "\ufeff" + text },
		"CRLF":        func(text string) string { return strings.ReplaceAll(text+"\n", "\n", "\r\n") },
	} {
		change, err := Add(parse(t, form(provider)), Resource, "acme_cup")
		if diff := cmp.Diff(form(strings.Replace(provider, sibling, sibling+added, 1)), string(change.Content)); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestRemoveKeepsAGroupsHeading(t *testing.T) {
	change, err := Remove(parse(t, provider), Resource, "acme_dns_zone")
	if text := string(change.Content); err != nil || strings.Contains(text, "zone") || !strings.Contains(text, "// DNS\n\t\t\"acme_oauth_app\"") {
		t.Errorf("%v:\n%s", err, text)
	}
}

func TestAnUnknownShapeIsLeftToAPerson(t *testing.T) {
	const oneLine = "package p\nvar m = map[string]*tfbridge.ResourceInfo{\"acme_box\": {Tok: res(\"Box\")}}\n"
	for _, test := range []struct{ source, name, want string }{
		{provider, "acme_tuned", "its entry is there"},
		{provider, "acme_o_auth_app", "is taken"},
		{provider, "other_box", "no entry there shows"},
		{"package p\nfunc init() { for name := range all { add(name) } }\n", "acme_cup", "no entry there shows"},
		{oneLine, "acme_cup", "one entry to a line"},
	} {
		_, err := Add(parse(t, test.source), Resource, test.name)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.name, err, test.want)
		}
	}
	if _, err := Remove(parse(t, oneLine), Resource, "acme_box"); err == nil {
		t.Error("removed a line that holds other code")
	}
}
