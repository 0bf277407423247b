package prbody

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize"
)

const maxGuides = 3

var (
	guideWords = regexp.MustCompile(`(?i)\b(?:upgrad|migrat)\w*[ _-](?:guide|instructions|notes)\b|\bguide (?:to|for|on) (?:upgrad|migrat)`)
	guidePath  = regexp.MustCompile(`(?i)(?:upgrad|migrat)[a-z]*[_-]guide|/guides?/[^?#]*(?:upgrad|migrat)|/(?:upgrading|upgrade|migration)[\w.-]*\.md\b`)
	// vagueLabel matches the label of a link that only the words before it explain.
	vagueLabel = regexp.MustCompile(`(?i)^(?:https?:|www\.|(?:here|link|this|this page)$)`)
)

// noteLink keeps a link's target if the link, or the words just before it, name an upgrade guide.
func (l *linker) noteLink(before, label, target string) {
	const nearby = 60
	if vagueLabel.MatchString(label) {
		label = before[max(0, len(before)-nearby):]
	}
	// A pull request that edits a guide is not the guide.
	if (guideWords.MatchString(label) || guidePath.MatchString(target)) && !leavesBacklink.MatchString(target) {
		l.guides = append(l.guides, target)
	}
}

// guide is an upgrade guide, and the release whose notes name it.
type guide struct{ release, address string }

// guidesSentence links to each guide once, under the oldest release that names it. The guides come newest first.
func guidesSentence(guides []guide) string {
	var links []string
	seen := map[string]bool{}
	for _, g := range slices.Backward(guides) {
		page, _, _ := strings.Cut(g.address, "#")
		if !seen[page] {
			seen[page] = true
			links = append(links, summarize.MarkdownLink("the upgrade guide in the notes of "+summarize.MarkdownText(g.release), g.address))
		}
	}
	if len(links) == 0 {
		return ""
	}
	return "Read " + strings.Join(links[:min(len(links), maxGuides)], ", and ") + "."
}
