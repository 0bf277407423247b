package mapping

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// proposal is the token that one sibling suggests for a new name.
type proposal struct {
	sibling entry
	token   tokenExpression
	// shared is how many words the two Terraform names have in common at their start.
	shared int
}

// propose returns what most of the closest siblings suggest. The closest share the most leading
// words, as acme_dns_zone and acme_dns_record do.
func propose(entries []entry, kind Kind, name string) (proposal, bool) {
	own, ok := closest(entries, kind, name)
	if !ok {
		return proposal{}, false
	}
	otherKind := Resource
	if kind == Resource {
		otherKind = DataSource
	}
	// The first data source of a service belongs in the module of its resources, and the other way round.
	other, ok := closest(entries, otherKind, name)
	if ok && other.shared > own.shared && len(other.token.arguments) == len(own.token.arguments) && (other.token.helper == "") == (own.token.helper == "") {
		own.token.arguments, own.token.name = other.token.arguments, strings.TrimPrefix(other.token.name, "get")
		if kind == DataSource {
			own.token.name = "get" + own.token.name
		}
	}
	return own, identifier.MatchString(own.token.name)
}

func closest(entries []entry, kind Kind, name string) (proposal, bool) {
	var proposals []proposal
	for _, sibling := range entries {
		suggested, ok := suggest(sibling, name)
		if ok && sibling.kind == kind {
			proposals = append(proposals, suggested)
		}
	}
	if len(proposals) == 0 {
		return proposal{}, false
	}
	// Only siblings that are equally close vote together.
	ballot := func(p proposal) string { return fmt.Sprint(p.shared, " ", p.token) }
	votes := map[string]int{}
	for _, p := range proposals {
		votes[ballot(p)]++
	}
	// Among equals, the new entry follows the last name that sorts before it.
	position := func(p proposal) string {
		if p.sibling.name < name {
			return p.sibling.name
		}
		return ""
	}
	return slices.MaxFunc(proposals, func(a, b proposal) int {
		return cmp.Or(cmp.Compare(a.shared, b.shared),
			cmp.Compare(votes[ballot(a)], votes[ballot(b)]),
			cmp.Compare(position(a), position(b)))
	}), true
}

var versionWord = regexp.MustCompile(`^v\d+$`)

// suggest keeps the part of the sibling's Pulumi name that stands for the shared words, and adds the
// new name's other words. So whatever the sibling drops or respells, the new name does too.
func suggest(sibling entry, name string) (proposal, bool) {
	if sibling.token == nil {
		return proposal{}, false
	}
	isUnderscore := func(r rune) bool { return r == '_' }
	theirs, ours := strings.FieldsFunc(sibling.name, isUnderscore), strings.FieldsFunc(name, isUnderscore)
	shared := 0
	for shared < min(len(theirs), len(ours)) && theirs[shared] == ours[shared] {
		shared++
	}
	if shared == 0 {
		return proposal{}, false
	}
	theirs, rest := theirs[shared:], ours[shared:]
	spelled := strings.ToLower(sibling.token.name)
	stem, ok := strings.CutSuffix(spelled, strings.Join(theirs, ""))
	if !ok && len(rest) > 0 && versionWord.MatchString(rest[len(rest)-1]) && versionWord.MatchString(theirs[len(theirs)-1]) {
		stem, ok = strings.CutSuffix(spelled, strings.Join(theirs[:len(theirs)-1], ""))
		rest = rest[:len(rest)-1]
	}
	isBare := stem == "" || stem == "get"
	if !ok || shared == 1 && !isBare {
		return proposal{}, false
	}
	if isBare && len(rest) == 0 {
		rest = ours[shared-1 : shared]
	}
	token := *sibling.token
	token.name = token.name[:len(stem)]
	for _, word := range rest {
		token.name += upperFirst(word)
	}
	return proposal{sibling: sibling, token: token, shared: shared}, true
}
