package apidiff

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

const (
	// minShape is how many properties two definitions must share for that to be evidence.
	minShape = 3
	// maxChain is how many renames in a row are followed, where a successor is itself gone.
	maxChain = 3
)

// succession is a resource's or function's successor, and why it is taken for that.
type succession struct {
	to       *api.Def
	evidence Evidence
	guess    bool
}

// successors finds the successors of resources and functions. It needs all of both sides' roots, so
// a comparison makes one only if something is gone or newly deprecated.
type successors struct {
	old, new api.Index
	// byToken has the new side's roots under their own tokens and their aliases. byOldAlias has the old side's under their aliases.
	byToken, byOldAlias map[string]*api.Def
	// oldByName and newByName have roots under all that a message may call them.
	oldByName, newByName map[string]*api.Def
	newByLikeness        map[string]*api.Def
	newByLastWord        map[string][]*api.Def
	// newWords has the words of each new root's path.
	newWords map[*api.Def][]string
}

func newSuccessors(old, current api.Index) *successors {
	survivors := slices.DeleteFunc(slices.Clone(old.Roots()), func(def *api.Def) bool { return len(def.Aliases) == 0 || current.Lookup(def.Path()) == nil })
	s := &successors{
		old: old, new: current, byToken: byTokens(current.Roots()), byOldAlias: byTokens(survivors),
		oldByName: uniqueBy(old.Roots(), mentionKeys), newByName: uniqueBy(current.Roots(), mentionKeys),
		newByLikeness: uniqueBy(current.Roots(), likenesses), newByLastWord: map[string][]*api.Def{}, newWords: map[*api.Def][]string{},
	}
	for _, def := range current.Roots() {
		last := lastWord(def.Name)
		s.newByLastWord[last], s.newWords[def] = append(s.newByLastWord[last], def), wordsOf(def.Path())
	}
	return s
}

// byTokens indexes definitions by their tokens and aliases. Among those that share one it prefers
// the token's owner, then what is not deprecated, then the shorter path, which among a resource's
// API versions is the default one.
func byTokens(defs []*api.Def) map[string]*api.Def {
	index := map[string]*api.Def{}
	for _, def := range defs {
		for _, token := range append([]string{def.Token}, def.Aliases...) {
			rival := index[token]
			if rival == nil || rival.Token != token && (def.Token == token || cmp.Or(
				cmp.Compare(min(len(def.Deprecation), 1), min(len(rival.Deprecation), 1)),
				cmp.Compare(len(def.Path()), len(rival.Path())),
			) < 0) {
				index[token] = def
			}
		}
	}
	delete(index, "")
	return index
}

// stated returns the successor that either SDK names, by a token, an alias or a message.
func (s *successors) stated(old *api.Def, chain int) succession {
	if def := s.byToken[old.Token]; def != nil && def.Kind == old.Kind {
		if def.Token == old.Token {
			return succession{to: def, evidence: ByToken}
		}
		return succession{to: def, evidence: ByAlias}
	}
	if holder := s.byOldAlias[old.Token]; holder != nil {
		return succession{to: s.new.Lookup(holder.Path()), evidence: ByAlias}
	}
	if def := namedIn(old, s.newByName); def != nil {
		return succession{to: def, evidence: ByDeprecation}
	}
	if next := namedIn(old, s.oldByName); next != nil && chain < maxChain {
		return succession{to: s.stated(next, chain+1).to, evidence: ByDeprecation}
	}
	for _, alias := range old.Aliases {
		if def := s.byToken[alias]; def != nil && def.Token == alias {
			return succession{to: def, evidence: ByAlias}
		}
	}
	return succession{}
}

// namedIn returns the definition that another's deprecation gives as its successor, or nil.
func namedIn(def *api.Def, byName map[string]*api.Def) *api.Def {
	successor, found := soleSuccessor(definitionDeprecation(def))
	if !found || !successor.isCode {
		return nil
	}
	// The name may be Python's, a token ("acme:store/disk:Disk") or Terraform's ("acme_store_disk").
	parts := strings.FieldsFunc(successor.name, func(r rune) bool { return r == '.' || r == ':' })
	for i := range parts {
		parts[i], _, _ = strings.Cut(parts[i], "/")
	}
	parts = api.Without(parts, []string{"index"})
	_, afterProvider, _ := strings.Cut(successor.name, "_")
	candidates := []string{def.Module + "." + successor.name, strings.Join(parts, "."), strings.Join(parts[min(1, len(parts)):], ".")}
	if len(parts) == 1 {
		candidates = append(candidates, afterProvider)
	}
	for _, name := range candidates {
		if named := byName[pathKey(def.Kind, name)]; named != nil && named.Path() != def.Path() {
			return named
		}
	}
	return nil
}

func mentionKeys(def *api.Def) []string { return []string{pathKey(def.Kind, def.Path())} }

var getPrefix = regexp.MustCompile(`(^|\.)get_?`)

// pathKey reduces a path to its letters, and drops a function's "get": get_pantry_flour and pantry.getFlour share one key.
func pathKey(kind api.Kind, path string) string {
	if kind == api.Function {
		return "function " + api.Normalize(getPrefix.ReplaceAllString(path, ""))
	}
	return "resource " + api.Normalize(path)
}
