package pyimpact

import (
	"regexp"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// pathOptions are the resource options that hold paths of properties, such as "rules[0].port".
var pathOptions = []string{"ignore_changes", "replace_on_changes", "additional_secret_outputs", "hide_diffs"}

// pathStep matches a name, or a subscript of a list or a map.
var pathStep = regexp.MustCompile(`\[[^\]]*\]|[^.\[]+`)

// matchOptions finds the paths in a ResourceOptions that lead through a property which is gone or has another name.
func (f *finder) matchOptions(resource *api.Def, options *pyflow.Container) {
	if !options.Mapping || !f.isFirstCheck(options, resource, true) {
		return
	}
	for _, option := range entriesOf(options).inputs {
		if !slices.Contains(pathOptions, option.name) {
			continue
		}
		part := apidiff.Input
		if option.name == "additional_secret_outputs" {
			part = apidiff.Output
		}
		for list := range option.values.Containers {
			for _, element := range list.Unkeyed() {
				if text, isText := element.(pyflow.Text); isText {
					f.matchPath(text, resource, part)
				}
			}
		}
	}
}

func (f *finder) matchPath(text pyflow.Text, def *api.Def, part apidiff.Part) {
	path, site := text.Node.Value(), text.Site()
	source := site.File.Tree.Text(site.Span)
	steps := pathStep.FindAllStringIndex(path, -1)
	var t *api.Type
	for i, step := range steps {
		name := path[step[0]:step[1]]
		if def == nil || name[0] == '[' || name == "*" {
			t = t.Element()
			def = f.sdk.objectType(t)
			continue
		}
		member, isOld := f.sdk.member(def, part, name)
		if member == nil {
			return
		}
		nameSite := site
		if source[1:len(source)-1] == path {
			nameSite.Span.Start, nameSite.Span.End = site.Span.Start+1+step[0], site.Span.Start+1+step[1]
		}
		next := ""
		if i+1 < len(steps) {
			next = path[steps[i+1][0]:steps[i+1][1]]
		}
		var rename *apidiff.Difference
		for _, d := range f.sdk.differencesOf(def, part, member.Name) {
			isSubscripted := next != "" && next[0] == '['
			changesPath := isRename(d) || d.Rule == rules.ListBecameSingle && isSubscripted || d.Rule == rules.SingleBecameList && next != "" && !isSubscripted
			if isOld && (changesPath || d.NewMember == nil && d.Rule != rules.NowDeprecated) {
				h := f.meet(nameSite, d, true)
				h.isOption = true
				if changesPath {
					rename = d
					f.mendPath(h, name, next)
				}
			}
		}
		f.noteReader(nameSite, name, rename)
		t, def = member.Type, f.sdk.objectType(member.Type)
	}
}

// objectType returns the definition of a type that is one of the SDK's, or of a list of them.
func (s *sdk) objectType(t *api.Type) *api.Def {
	if t == nil {
		return nil
	}
	return s.Referenced(t.Single().Ref)
}
