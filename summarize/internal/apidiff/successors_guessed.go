package apidiff

import (
	"fmt"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// likenesses are what may survive a move that the SDKs say nothing about. Each is "" where it does not apply.
func likenesses(def *api.Def) []string {
	shape, described := "", ""
	if names := propertyNames(def); len(names) >= minShape {
		shape = fmt.Sprint(def.Kind, names)
		if def.Docs.Hash != 0 {
			described = shape + hashKey(def.Docs)
		}
	}
	return []string{described, pathKey(def.Kind, def.Path()), "name " + def.Name, shape}
}

var likenessEvidence = []Evidence{ByDescription, ByName, ByName, ByShape}

// likely guesses the successor of a definition that is gone. goneByLikeness indexes all that are.
func (s *successors) likely(old *api.Def, goneByLikeness map[string]*api.Def) succession {
	for i, likeness := range likenesses(old) {
		def := s.newByLikeness[likeness]
		if def == nil || goneByLikeness[likeness] != old || def.Kind != old.Kind || !mostlyAlike(old, def) {
			continue
		}
		evidence, isNew := likenessEvidence[i], s.old.Lookup(def.Path()) == nil
		// What both sides have succeeds only a name that was on its way out.
		plausible := isNew || evidence == ByDescription || old.Deprecation != ""
		if evidence == ByShape {
			words := wordsOf(old.Name)
			sharesAWord := len(api.Without(words, wordsOf(def.Name))) < len(words)
			plausible = plausible && (sharesAWord || isNew && (old.Docs.Hash == 0 || def.Docs.Hash == 0))
		}
		if plausible {
			return succession{def, evidence, true}
		}
	}
	return s.withLongerName(old)
}

// withLongerName guesses that a name lives on in the only one that has all its words and most of
// its properties, as Dashboard does in PortalDashboard. The terraform-provider plugin drops
// resources' deprecations, so for its SDKs there is nothing else to go by.
func (s *successors) withLongerName(old *api.Def) succession {
	if len(propertyNames(old)) < minShape {
		return succession{}
	}
	var found succession
	words := wordsOf(old.Path())
	for _, def := range s.newByLastWord[lastWord(old.Name)] {
		extends := !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(s.newWords[def], word) })
		if def.Kind != old.Kind || def.Deprecation != "" || !extends || !mostlyAlike(old, def) {
			continue
		}
		if found.to != nil {
			return succession{}
		}
		found = succession{def, ByName, true}
	}
	return found
}

func lastWord(name string) string {
	words := append([]string{""}, wordPattern.FindAllString(name, -1)...)
	return words[len(words)-1]
}
