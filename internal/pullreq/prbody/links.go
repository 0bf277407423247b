package prbody

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/summarize"
)

// maxLinkBytes bounds the addresses in one release's notes, where one long reference can be used many times.
const maxLinkBytes = 1 << 20

var (
	// leavesBacklink matches pages that get an entry in their timeline when a pull request links to them.
	leavesBacklink = regexp.MustCompile(`(?i)/(issues|pull|discussions)/`)
	issueNumber    = regexp.MustCompile(`(?i)(?:\b([\w.-]+/[\w.-]+)#|\B#|\bGH-)([0-9]+)\b`)
	issueURL       = regexp.MustCompile(`^https://github\.com/([\w.-]+/[\w.-]+)/(?:issues|pull)/([0-9]+)/?$`)
)

// linker points the links of one release's notes at the upstream, in a way that leaves no backlink.
type linker struct {
	// repository is nil where the upstream has none.
	repository *url.URL
	tag        string
	bytesUsed  int
	// guides are the addresses of the upgrade guides that the notes link to.
	guides []string
}

func newLinker(repositoryURL, tag string) *linker {
	links := &linker{tag: tag}
	if repository, err := url.Parse(strings.TrimSuffix(repositoryURL, "/")); err == nil && repository.Host != "" {
		links.repository = repository
	}
	return links
}

// resolve returns the address to link to, or "" for a destination that must not be a link.
func (l *linker) resolve(destination string) string {
	l.bytesUsed += len(destination)
	if l.bytesUsed > maxLinkBytes {
		return ""
	}
	target, err := url.Parse(destination)
	if err != nil || target.User != nil {
		return ""
	}
	if !target.IsAbs() {
		if l.repository == nil || l.tag == "" || target.Path == "" {
			return ""
		}
		target = l.repository.JoinPath("blob", l.tag, "/").ResolveReference(target)
	}
	if target.Scheme != "https" && target.Scheme != "http" || target.Host == "" {
		return ""
	}
	rest := target.Path + "?" + target.RawQuery + "#" + target.Fragment
	if !leavesBacklink.MatchString(rest) {
		return target.String()
	}
	if strings.Contains(strings.ToLower(rest), "github.com") && strings.Contains(rest, "//") {
		return "" // it holds a second address, which would stay as it is
	}
	switch strings.ToLower(target.Hostname()) {
	case "github.com", "www.github.com", "redirect.github.com":
		target.Scheme, target.Host = "https", "redirect.github.com"
		return target.String()
	}
	// It may be a GitHub Enterprise Server, which has no such host.
	return ""
}

// linkIssues returns text as Markdown in which issue numbers lead to the upstream's issues.
func (l *linker) linkIssues(text string) string {
	if l.repository == nil {
		return summarize.MarkdownText(text)
	}
	var out strings.Builder
	done := 0
	for _, match := range issueNumber.FindAllStringSubmatchIndex(text, -1) {
		issue := *l.repository
		if match[2] >= 0 {
			issue.Path = "/" + text[match[2]:match[3]]
		}
		if target := l.resolve(issue.JoinPath("issues", text[match[4]:match[5]]).String()); target != "" {
			out.WriteString(summarize.MarkdownText(text[done:match[0]]) + summarize.MarkdownLink(summarize.MarkdownText(text[match[0]:match[1]]), target))
			done = match[1]
		}
	}
	return out.String() + summarize.MarkdownText(text[done:])
}

// shorten abbreviates the address of an issue as GitHub does.
func (l *linker) shorten(address string) string {
	match := issueURL.FindStringSubmatch(address)
	switch {
	case match == nil:
		return address
	case l.repository != nil && strings.EqualFold(l.repository.Path, "/"+match[1]):
		return "#" + match[2]
	}
	return match[1] + "#" + match[2]
}
