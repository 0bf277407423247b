package plugin

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"runtime"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

const (
	overridesVariable = "PULUMI_PLUGIN_DOWNLOAD_URL_OVERRIDES"
	githubAPI         = "api.github.com"
	githubServer      = "github://" + githubAPI + "/"
	pulumiDownloads   = "https://get.pulumi.com/releases/plugins"
)

// location is one place to download a plugin from: a URL, or a release of an OWNER/NAME through the API.
type location struct {
	url, repository string
	// onGitLab marks the URL of a gitlab:// server, to which the Pulumi CLI sends GITLAB_TOKEN.
	onGitLab bool
}

// Repository returns the OWNER/NAME on github.com whose releases hold the plugin, or "".
func Repository(name, server string) string {
	address, err := url.Parse(serverOrDefault(name, server))
	if err != nil {
		return ""
	}
	parts := strings.Split(strings.Trim(address.Path, "/"), "/")
	switch {
	case address.Scheme == "github" && address.Host == githubAPI:
		return githubRepository(name, parts)
	case address.Scheme == "https" && address.Host == "github.com" && len(parts) > 3 && parts[2] == "releases":
		return parts[0] + "/" + parts[1]
	}
	return ""
}

func serverOrDefault(name, server string) string {
	return cmp.Or(server, githubServer+"pulumi/pulumi-"+name)
}

func githubRepository(name string, path []string) string {
	switch {
	case len(path) == 1 && path[0] != "":
		return path[0] + "/pulumi-" + name
	case len(path) == 2:
		return path[0] + "/" + path[1]
	}
	return ""
}

func (s Spec) archiveName() string {
	return fmt.Sprintf("pulumi-%s-%s-v%s-%s-%s.tar.gz", s.kind(), s.Name, s.Version, runtime.GOOS, runtime.GOARCH)
}

// repositoryName is what follows pulumi- in the name of the plugin's usual repository.
func (s Spec) repositoryName() string {
	if s.kind() == "resource" {
		return s.Name
	}
	return s.Kind + "-" + s.Name
}

// locations returns where the Pulumi CLI would look for the plugin, in its order.
func (s Spec) locations(overrides string) ([]location, error) {
	server := serverOrDefault(s.repositoryName(), s.Server)
	if org, ok := strings.CutPrefix(strings.TrimSuffix(server, "/"), githubServer); ok && !strings.Contains(org, "/") {
		server = githubServer + org + "/pulumi-" + s.repositoryName() // overrides match the full form
	}
	servers := []string{server}
	if s.Server == "" {
		servers = append(servers, pulumiDownloads)
	}
	var all []location
	for _, server := range servers {
		replacement, err := override(overrides, server)
		if err != nil {
			return nil, err
		}
		found, err := s.locationsOn(cmp.Or(replacement, server))
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
		if replacement != "" {
			break // whoever names a mirror does not want the public servers asked
		}
	}
	return all, nil
}

func (s Spec) locationsOn(server string) ([]location, error) {
	const serverHint = "check the package's pluginDownloadURL, and " + overridesVariable
	server = strings.NewReplacer("${NAME}", s.Name, "${VERSION}", url.QueryEscape(s.Version.String()),
		"${OS}", runtime.GOOS, "${ARCH}", runtime.GOARCH).Replace(server)
	address, err := url.Parse(server)
	if err != nil || address.Host == "" {
		return nil, fault.Input("its download URL is not valid").Hint(serverHint)
	}
	archive, path := url.QueryEscape(s.archiveName()), strings.Trim(address.Path, "/")
	repository := githubRepository(s.repositoryName(), strings.Split(path, "/"))
	switch {
	case address.Scheme == "https" || address.Scheme == "http":
		return []location{{url: strings.TrimSuffix(server, "/") + "/" + archive}}, nil
	case address.Scheme == "gitlab":
		asset := fmt.Sprintf("https://%s/api/v4/projects/%s/releases/v%s/downloads/%s", address.Host, path, s.Version, archive)
		return []location{{url: asset, onGitLab: true}}, nil
	case address.Scheme == "github" && repository != "" && address.Host == githubAPI:
		direct := fmt.Sprintf("https://github.com/%s/releases/download/v%s/%s", repository, s.Version, archive)
		return []location{{url: direct}, {repository: repository}}, nil
	case address.Scheme == "github" && repository != "":
		// Only the run's own GitHub is asked, so that no project file can send the token elsewhere.
		return []location{{repository: repository}}, nil
	}
	return nil, fault.Input("its download URL is none of https://, gitlab:// and github://HOST/OWNER[/NAME]").Hint(serverHint)
}

// override applies the first matching REGEXP=URL of a comma-separated list, or returns "".
func override(overrides, server string) (string, error) {
	if overrides == "" {
		return "", nil
	}
	for index, pair := range strings.Split(overrides, ",") {
		expression, replacement, _ := strings.Cut(pair, "=")
		pattern, err := regexp.Compile(expression)
		if err != nil || expression == "" || replacement == "" {
			return "", fault.Input("item %d of %s is not of the form REGEXP=URL", index+1, overridesVariable).
				Hint("write it like ^github://api.github.com/pulumi/=https://mirror.example.com/plugins, or unset it")
		}
		groups := pattern.FindStringSubmatch(server)
		if groups == nil {
			continue
		}
		// From the last group, so that $1 does not eat the start of $10.
		for i := len(groups) - 1; i >= 0; i-- {
			replacement = strings.NewReplacer(fmt.Sprintf("$%d", i), groups[i], "${"+pattern.SubexpNames()[i]+"}", groups[i]).Replace(replacement)
		}
		return replacement, nil
	}
	return "", nil
}
