package fleet

import (
	"errors"
	"strings"
	"unicode"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// maxProblems keeps a file that is no list at all from filling the screen.
const maxProblems = 10

// parseList reads the repositories in a list file's text. name is for messages, and host is
// the GitHub that the run talks to.
func parseList(name, text, host string) ([]ghclient.Repo, error) {
	var repos []ghclient.Repo
	var problems []error
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i := 0; i < len(lines) && len(problems) < maxProblems; i++ {
		line, _, _ := strings.Cut(lines[i], "#")
		found, err := parseNames(line, host)
		if err != nil {
			problems = append(problems, fault.Input("%s:%d: %w", name, i+1, err))
		}
		repos = append(repos, found...)
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	if len(repos) == 0 {
		return nil, fault.Input("%s names no repository", name).Hint("write one OWNER/NAME on each line")
	}
	return repos, nil
}

// parseNames reads any number of repositories. What JSON, YAML, CSV and Markdown put around the
// items of a list counts as space.
func parseNames(text, host string) ([]ghclient.Repo, error) {
	var repos []ghclient.Repo
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;\"'`[]\uFEFF", r) }
	for word := range strings.FieldsFuncSeq(text, separates) {
		if word == "-" || word == "*" || word == "---" {
			continue
		}
		name, itsHost, err := config.ParseGitHub(word)
		if err != nil {
			return nil, err
		}
		if itsHost != "" && !strings.EqualFold(itsHost, host) {
			return nil, fault.Input("%s is on %s, but this run talks to %s", name, itsHost, host).
				Hint("set GITHUB_SERVER_URL for GitHub Enterprise Server; one run works on one server")
		}
		repo, err := ghclient.ParseRepo(name)
		if err != nil {
			return nil, fault.Input("%w", err)
		}
		repos = append(repos, repo)
	}
	return repos, nil
}
