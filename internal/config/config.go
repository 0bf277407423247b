// Package config reads .sdkregen.yml.
package config

import "time"

// Config is the content of one config file. The zero value is a repository without one.
type Config struct {
	// Path is the file's slash path from the repository's top, or "" when there is no file.
	Path        string
	Packages    []Package
	PullRequest PullRequest
	// Rules maps a rule id to a level, or to "off".
	Rules map[string]string
	// Accept maps a rule id to the names of the findings that a person has accepted.
	Accept map[string][]string
}

// Package is one entry under packages. An entry without a schema source adjusts the detected
// package of the same name.
type Package struct {
	// Name is "" only for settings that adjust every detected package.
	Name string
	// Place is FILE:LINE, for messages.
	Place string
	// Version is the pin, as written.
	Version  string
	Upstream Upstream
	// Bridge says which releases of the Terraform bridge count. It is nil where the bridge is left alone.
	Bridge *Upstream
	Schema Schema
	// SDK is the SDK's folder, relative to the project's folder.
	SDK      string
	Commands Commands
}

// IsSchemaRepository reports whether the entry defines a package of the schema kind.
func (p Package) IsSchemaRepository() bool { return len(p.Schema.sources()) > 0 }

// IsParameterized reports whether the entry's schema comes through the Terraform bridge: it names
// a registry, or a schema file that nothing else writes.
func (p Package) IsParameterized() bool {
	return !p.IsSchemaRepository() && (p.Upstream.Registry != "" || p.Schema.File != "")
}

// Upstream says where releases come from and which of them count.
type Upstream struct {
	// GitHub is OWNER/NAME.
	GitHub string
	// GitHubHost is the host of the URL that GitHub was given as, unless that is github.com.
	GitHubHost string
	// Registry is [HOST/]NAMESPACE/TYPE.
	Registry string
	// RegistryURL replaces service discovery for Registry.
	RegistryURL string
	Constraint  string
	TagPrefix   string
	Prerelease  bool
	// Ignore holds versions or ranges.
	Ignore     []string
	MinimumAge time.Duration
	// AllowMajor is nil where the kind of repository decides.
	AllowMajor *bool
}

// Schema says where a release's schema comes from. At most one source is set.
type Schema struct {
	// Path is a file of the upstream repository at the tag.
	Path    string
	Asset   string
	URL     string
	Command string
	// File is a schema committed in this repository: a parameterized one, what Command writes,
	// or the copy to keep of a download.
	File string
	// Refs are files of this repository with the schemas that $refs point into.
	Refs []string
}

func (s Schema) sources() []string {
	var keys []string
	for _, source := range [][2]string{{"path", s.Path}, {"asset", s.Asset}, {"url", s.URL}, {"command", s.Command}} {
		if source[1] != "" {
			keys = append(keys, "schema."+source[0])
		}
	}
	return keys
}

// Commands are shell commands that run in the project's folder.
type Commands struct {
	Before []string
	// Generate replaces the kind's own way to make the SDK.
	Generate []string
	After    []string
	// Env names variables that are passed on besides the allow-list.
	Env []string
	// Timeout limits each program. Zero means the default.
	Timeout time.Duration
}

// HasScripts reports whether there is any command to run.
func (c Commands) HasScripts() bool { return len(c.Before)+len(c.Generate)+len(c.After) > 0 }

// PullRequest holds the options for the pull requests that the bot opens.
type PullRequest struct {
	Base   string
	Labels []string
	// LevelLabels maps a level to the label for a report whose most severe finding has it.
	LevelLabels   map[string]string
	Reviewers     []string
	TeamReviewers []string
	Assignees     []string
	Draft         bool
	// Title and CommitMessage may hold {name}, {old}, {new}, {upstream} and {bump}.
	Title         string
	CommitMessage string
	SignOff       bool
	SignCommits   bool
	AutoMerge     AutoMerge
	// MergeMethod is merge, squash or rebase, or "" for one that the repository allows.
	MergeMethod string
	// Changelog is the file that gets an entry, relative to the project's folder, or "".
	Changelog string
	// SkipFixes leaves out the commit that mends the repository's own programs.
	SkipFixes bool
}

// AutoMerge is the policy for switching on GitHub's auto-merge.
type AutoMerge string

// The policies. In the file, false means never and true means safe.
const (
	AutoMergeNever       AutoMerge = ""
	AutoMergeSafe        AutoMerge = "safe"         // nothing is breaking and there is no warning
	AutoMergeNonBreaking AutoMerge = "non-breaking" // warnings are accepted
	AutoMergeUnaffected  AutoMerge = "unaffected"   // the program uses nothing that breaks or has a warning
)
