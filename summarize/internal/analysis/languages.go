package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
	"github.com/sdkregen/sdkregen/summarize/internal/schemaapi"
)

// LanguageFinding is a finding about the SDK of another language than Python.
type LanguageFinding struct {
	Finding Finding
	// Level is the rule's level for this finding in that language.
	Level rules.Level
	// SchemaName is the schema's name of the member, or its value in an enum.
	SchemaName string
	// Subjects find the Python findings that have the same cause.
	Subjects []Subject
}

// JudgeLanguage compares two schemas as the SDKs of one language. The findings are ordered by name.
func JudgeLanguage(schemas *schemaapi.Schemas, language *schemaapi.Language) ([]LanguageFinding, error) {
	versions, err := schemas.In(language)
	if err != nil {
		return nil, err
	}
	before, after := versions.Old, versions.New
	differences, err := apidiff.Compare(apidiff.Side{Index: before, Changed: before.Changed}, apidiff.Side{Index: after, Changed: after.Changed}, versions)
	if err != nil {
		return nil, err
	}
	// Only a report needs a nested type's token. No program can notice it.
	differences = slices.DeleteFunc(differences, func(d *apidiff.Difference) bool { return d.Rule == rules.TokenChanged && d.New.IsType() })

	var findings []LanguageFinding
	if before.Package != after.Package {
		renamed := Finding{Rule: rules.PackageRenamed, Owner: before.Package, Before: before.Package, After: after.Package}
		findings = append(findings, LanguageFinding{Finding: renamed, Level: rules.Get(rules.PackageRenamed).Level})
	}
	for _, folded := range apidiff.Fold(differences) {
		findings = append(findings, describeInLanguage(versions, folded))
	}
	slices.SortStableFunc(findings, func(a, b LanguageFinding) int { return compareFindings(a.Finding, b.Finding) })
	return findings, nil
}

// describeInLanguage names the difference that is most severe in the language. That need not be the
// finding's lead, which was chosen by the rules' own levels.
func describeInLanguage(versions *schemaapi.Versions, folded apidiff.Finding) LanguageFinding {
	d := folded.Lead
	level, reason := versions.Level(d.Rule, d.Old, d.OldMember, d.NewMember)
	for _, other := range folded.Differences {
		otherLevel, otherReason := versions.Level(other.Rule, other.Old, other.OldMember, other.NewMember)
		if other.OldMember != nil && other.NewMember != nil && otherLevel.Rank() < level.Rank() {
			d, level, reason = other, otherLevel, otherReason
		}
	}
	finding := newFinding(d)
	finding.Detail = strings.TrimSpace(reason + " " + d.Detail)
	def, member := cmp.Or(d.Old, d.New), cmp.Or(d.OldMember, d.NewMember)
	schemaName := ""
	if member != nil {
		schemaName = cmp.Or(member.WireName, member.Default)
	}
	whole := goneSubject(versions.PythonPath(def), def)
	own := newSubject(versions.PythonPath(def), def, schemaName, rules.Get(d.Rule).Aspect)
	return LanguageFinding{Finding: finding, Level: level, SchemaName: schemaName, Subjects: []Subject{own, whole}}
}

// Subject is what a difference is about, in terms that are the same in all languages.
type Subject struct {
	owner, member string
	isType        bool
	aspect        rules.Aspect
	// isGone marks a definition that Python lost, which covers whatever happened to it in another language.
	isGone bool
}

func newSubject(pythonPath string, def *api.Def, member string, aspect rules.Aspect) Subject {
	if def.IsType() {
		pythonPath = pyapi.Python{}.SchemaType(pythonPath)
	}
	// What is a move in one language may be a removal in another, for want of the evidence.
	if aspect == rules.Identity {
		aspect = rules.Presence
	}
	return Subject{owner: api.Normalize(pythonPath), member: api.Normalize(member), isType: def.IsType(), aspect: aspect}
}

func goneSubject(pythonPath string, def *api.Def) Subject {
	subject := newSubject(pythonPath, def, "", rules.Presence)
	subject.isGone = true
	return subject
}

// PythonSubjects returns what a difference in the Python SDK is about, under its old and its new names.
func PythonSubjects(d *apidiff.Difference) []Subject {
	var subjects []Subject
	for _, def := range []*api.Def{d.Old, d.New} {
		if def == nil {
			continue
		}
		names := []string{""}
		if d.OldMember != nil || d.NewMember != nil {
			names = slices.Concat(schemaNames(def, d.OldMember), schemaNames(def, d.NewMember))
		}
		for _, name := range names {
			subjects = append(subjects, newSubject(def.Path(), def, name, rules.Get(d.Rule).Aspect))
		}
	}
	if d.New == nil && !d.Old.IsType() {
		subjects = append(subjects, goneSubject(d.Old.Path(), d.Old))
	}
	return subjects
}

// schemaNames returns what the schema may call a member of the Python SDK.
func schemaNames(def *api.Def, member *api.Member) []string {
	switch {
	case member == nil:
		return nil
	case def.Kind == api.Enum:
		return []string{member.Default}
	}
	return []string{member.Name, cmp.Or(member.WireName, member.Name)}
}
