package bridged

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

var (
	settingsFiles = []string{".upgrade-config.yml", ".upgrade-config.yaml", ".upgrade-config.json"}
	usedKeys      = []string{"upstream-provider-name", "upstream-provider-org", "allow-major", "pr-reviewers", "pr-assign"}
	// otherKeys are upgrade-provider's, present and past, that mean nothing here.
	otherKeys = strings.Fields(`allow-missing-docs create-failure-issue dry-run experimental javaversion java-version
		kind major no-submit pr-description pr-title-prefix pulumi-infer-version remove-plugins repo-path
		target-bridge-version target-pulumi-version target-version`)

	namePattern  = regexp.MustCompile(`^\w[\w.-]*$`)
	loginPattern = regexp.MustCompile(`^\w[\w-]*(\[bot\]|/[\w.-]+)?$`)
)

// settings are what upgrade-provider's config file says.
type settings struct {
	// org and name are the upstream repository's, in lower case. Either may be missing.
	org, name            string
	allowMajor           bool
	reviewers, assignees []string
}

func (s settings) repository() string {
	if s.org == "" || s.name == "" {
		return ""
	}
	return s.org + "/" + s.name
}

func readSettings(tree fs.FS, dir string, log progress.Log) (settings, error) {
	for _, name := range settingsFiles {
		root, err := textfile.ReadYAML(tree, path.Join(dir, name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return settings{}, err
		default:
			return parseSettings(root, log)
		}
	}
	return settings{}, nil
}

func parseSettings(root *textfile.Node, log progress.Log) (settings, error) {
	var s settings
	if !root.IsNull() && root.Kind != textfile.Map {
		return s, root.Errorf("expected keys and values, but found %s", root.Describe()).
			Hint("write lines such as upstream-provider-name: terraform-provider-tls")
	}
	var problems []error
	for _, entry := range root.Entries {
		var err error
		switch key := strings.ToLower(entry.Key.Value); key {
		case "upstream-provider-name":
			err = s.readName(entry.Value)
		case "upstream-provider-org":
			err = s.readOrg(entry.Value)
		case "allow-major":
			s.allowMajor, err = entry.Value.Bool()
		case "pr-reviewers":
			s.reviewers, err = readLogins(entry.Value)
		case "pr-assign":
			s.assignees, err = readLogins(entry.Value)
		default:
			// The file is another tool's, which may know more keys, so this is no error.
			if !slices.Contains(otherKeys, key) {
				log.Warnf("%s: ignoring the unknown key %.100q: %s", entry.Key.Place(), entry.Key.Value, config.Suggest(key, usedKeys))
			}
		}
		problems = append(problems, err)
	}
	return s, errors.Join(problems...)
}

// readName accepts a repository's name, alone or as part of its address.
func (s *settings) readName(node *textfile.Node) error {
	text, err := node.Text()
	if err != nil || text == "" {
		return err
	}
	if namePattern.MatchString(text) {
		s.name = strings.ToLower(text)
		return nil
	}
	repository, host, err := config.ParseGitHub(text)
	if err != nil || host != "" {
		return node.Errorf("upstream-provider-name does not name a repository on GitHub").
			Hint("write the name alone, as in terraform-provider-tls")
	}
	s.org, s.name, _ = strings.Cut(repository, "/")
	return nil
}

func (s *settings) readOrg(node *textfile.Node) error {
	text, err := node.Text()
	if err != nil || text == "" {
		return err
	}
	repository, host, err := config.ParseGitHub(strings.Trim(text, "@/") + "/any")
	if err != nil || host != "" {
		return node.Errorf("upstream-provider-org does not name an organization on GitHub").
			Hint("write the name alone, as in hashicorp")
	}
	s.org, _, _ = strings.Cut(repository, "/")
	return nil
}

// readLogins leaves out @me, which to upgrade-provider is whoever runs it.
func readLogins(node *textfile.Node) ([]string, error) {
	elements, err := node.Elements()
	if err != nil {
		return nil, err
	}
	var logins []string
	for _, element := range elements {
		for word := range strings.FieldsSeq(element.Value) {
			login := strings.TrimPrefix(word, "@")
			if !loginPattern.MatchString(login) {
				return nil, element.Errorf("%.100q is not a user or a team on GitHub", word).Hint("write LOGIN or ORG/TEAM")
			}
			if word != "@me" {
				logins = append(logins, login)
			}
		}
	}
	return logins, nil
}
