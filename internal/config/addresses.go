package config

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

var (
	// hostPart takes the first part for a host if it has a scheme, a dot or a port. No owner's name has those.
	hostPart          = regexp.MustCompile(`^(?:[a-z+]+://(?:[^/]*@)?([^/]+)/|git@([^/:]+):|([^/@]*[.:][^/@]*)/)`)
	repositoryPattern = regexp.MustCompile(`^\w[\w-]*/[\w.-]*[\w-][\w.-]*$`)
	providerPattern   = regexp.MustCompile(`^\w[\w-]*/\w[\w-]*$`)
	hostPattern       = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*(:\d+)?$`)
	loginPart         = regexp.MustCompile(`^([a-zA-Z+]+://)?[^/]*@`)
	secretParts       = regexp.MustCompile(`^([a-zA-Z+]+://)?(?:.*@)?([^?]*).*`)
)

// withoutSecrets drops the login and the query from an address that an error repeats.
func withoutSecrets(address string) string { return secretParts.ReplaceAllString(address, "$1$2") }

// splitHost takes apart an address with or without a host. Both GitHub and provider registries
// ignore letter case.
func splitHost(address string) (host string, parts []string) {
	address = strings.ToLower(strings.TrimSpace(address))
	if match := hostPart.FindStringSubmatch(address); match != nil {
		host = strings.TrimPrefix(match[1]+match[2]+match[3], "www.")
		address = address[len(match[0]):]
		if end := strings.IndexAny(address, "?#"); end >= 0 {
			address = address[:end]
		}
	}
	return host, strings.Split(strings.Trim(address, "/"), "/")
}

// ParseGitHub reads OWNER/NAME from that form, from a web address or from a git URL, in lower case.
// host is "" for github.com and where the address has none.
func ParseGitHub(address string) (repository, host string, err error) {
	host, parts := splitHost(address)
	if host != "" && len(parts) > 2 {
		parts = parts[:2]
	}
	repository = strings.TrimSuffix(strings.Join(parts, "/"), ".git")
	if !repositoryPattern.MatchString(repository) || host != "" && !hostPattern.MatchString(host) {
		return "", "", fault.Input("%.200q is not a GitHub repository", withoutSecrets(address)).
			Hint("write OWNER/NAME, as in pulumi/pulumi-tls, or the repository's URL")
	}
	if host == "github.com" {
		host = ""
	}
	return repository, host, nil
}

func readGitHub(upstream *Upstream) reader {
	return single(&upstream.GitHub, func(text string) (repository string, err error) {
		repository, upstream.GitHubHost, err = ParseGitHub(text)
		return repository, err
	})
}

// parseRegistry reads [HOST/]NAMESPACE/TYPE, also from the address of a provider's web page.
func parseRegistry(address string) (string, error) {
	host, parts := splitHost(address)
	if host != "" && len(parts) > 2 && (parts[0] == "providers" || parts[0] == "provider") {
		parts = parts[1:3]
	}
	provider := strings.Join(parts, "/")
	if !providerPattern.MatchString(provider) || host != "" && !hostPattern.MatchString(host) || host == "github.com" {
		return "", fault.Input("%.200q is not a provider in a registry", withoutSecrets(address)).
			Hint("write [HOST/]NAMESPACE/TYPE, as in hashicorp/tls")
	}
	switch host {
	case "":
		return provider, nil
	case "search.opentofu.org":
		host = "registry.opentofu.org"
	}
	return host + "/" + provider, nil
}

// readUpstream reads the short form, where the address stands in place of the map.
func readUpstream(upstream *Upstream) reader {
	return func(node *textfile.Node) error {
		if host, _ := splitHost(node.Value); strings.HasPrefix(host, "registry.") || host == "search.opentofu.org" {
			return single(&upstream.Registry, parseRegistry)(node)
		}
		return readGitHub(upstream)(node)
	}
}

func parseURL(text string) (string, error) {
	address, err := url.Parse(text)
	switch {
	case loginPart.MatchString(text):
		return "", fault.Input("the URL holds a user name or password").Hint("remove it: the config is committed, and URLs are logged")
	case err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http":
		return "", fault.Input("%.200q is not a web address", withoutSecrets(text)).Hint("write it as https://HOST/PATH")
	}
	return text, nil
}

func parseSchemaURL(text string) (string, error) {
	if _, err := parseURL(text); err != nil {
		return "", err
	}
	if !placeholder.MatchString(text) {
		return "", fault.Input("the URL is the same for every release").Hint("put {version} or {tag} where the version goes")
	}
	return releaseTemplate(text)
}
