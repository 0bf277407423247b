package proc

import (
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// allowList is what programs need to find their tools, caches and proxies. A final * matches
// any ending, but not that of a name that sounds like a secret.
var allowList = strings.Fields(`
	PATH HOME USER LOGNAME SHELL TMPDIR TMP TEMP TZ LANG LANGUAGE LC_* NO_COLOR CI
	XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME LD_LIBRARY_PATH

	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
	SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO

	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA
	PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS

	GOROOT GOPATH GOBIN GOENV GOFLAGS GOCACHE GOMODCACHE GOTMPDIR GOTOOLCHAIN GOWORK GOEXPERIMENT
	GOPROXY GONOPROXY GOPRIVATE GOSUMDB GONOSUMDB GOINSECURE GOVCS GOGC GOMAXPROCS GOMEMLIMIT CGO_* CC CXX

	PULUMI_HOME PULUMI_SKIP_UPDATE_CHECK PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR PULUMI_CONVERT
	PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION PULUMI_PLUGIN_DOWNLOAD_URL_OVERRIDES

	MISE_* ASDF_* PYENV_* UV_* POETRY_* PIP_* VIRTUAL_ENV
	JAVA_HOME GRADLE_USER_HOME DOTNET_* NUGET_PACKAGES NVM_DIR NPM_CONFIG_REGISTRY NPM_CONFIG_CACHE YARN_CACHE_FOLDER
`)

// minSecretLength keeps a value such as "true" from being taken for a secret inside other text.
const minSecretLength = 8

var (
	secretName = regexp.MustCompile(`TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL|(^|[_-])(KEY|APIKEY|AUTH|PAT)($|[_-])`)
	// githubSecretName matches GH_TOKEN, MISE_GITHUB_TOKEN, GITHUB_APP_PRIVATE_KEY and their like.
	githubSecretName = regexp.MustCompile(`(^|_)(GITHUB|GH|SDKREGEN)_(.*_)?(TOKEN|PAT|KEY|SECRET)(_FILE|_PATH)?$|(^|_)APP_PRIVATE_KEY`)
	// runnerName matches the Action's inputs, the runner's own tokens and its command files.
	runnerName  = regexp.MustCompile(`^(INPUT_|ACTIONS_|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$)`)
	githubToken = regexp.MustCompile(`\b(gh[pousr]_[A-Za-z0-9][\w.-]{29,}|github_pat_\w{30,})`)
)

// Forbidden reports whether the variable is one that no config can pass on.
func Forbidden(name string) bool {
	name = strings.ToUpper(name)
	return githubSecretName.MatchString(name) || runnerName.MatchString(name)
}

// environment is the part of sdkregen's environment that programs get.
type environment struct {
	vars []string
	// credentials are values that must not be passed on under any name.
	credentials []string
}

// newEnvironment filters environ. It also returns the names that were allowed but are withheld.
func newEnvironment(environ, allow []string) (env environment, withheld []string) {
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		value = strings.TrimSpace(value)
		if value != "" && Forbidden(name) && soundsSecret(name) {
			env.credentials = append(env.credentials, value)
		}
	}
	for _, entry := range environ {
		name, _, _ := strings.Cut(entry, "=")
		switch {
		case !matches(allow, name) && (!matches(allowList, name) || soundsSecret(name)):
		case env.refuses(entry):
			withheld = append(withheld, name)
		default:
			env.vars = append(env.vars, entry)
		}
	}
	env.vars = append(env.vars, "GIT_TERMINAL_PROMPT=0")
	return env, withheld
}

func soundsSecret(name string) bool { return secretName.MatchString(strings.ToUpper(name)) }

// matches ignores case, as Windows does, and as the proxy variables come in both.
func matches(patterns []string, name string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, wild := strings.CutSuffix(strings.ToUpper(pattern), "*")
		return name == prefix || wild && strings.HasPrefix(name, prefix)
	})
}

func (e environment) refuses(entry string) bool {
	name, value, _ := strings.Cut(entry, "=")
	return Forbidden(name) || githubToken.MatchString(value) ||
		slices.ContainsFunc(e.credentials, func(credential string) bool {
			return strings.TrimSpace(value) == credential ||
				len(credential) >= minSecretLength && strings.Contains(value, credential)
		})
}

// with adds a command's own variables. Of two with one name, the later counts.
func (e environment) with(extra []string) []string {
	return slices.Concat(e.vars, slices.DeleteFunc(slices.Clone(extra), e.refuses))
}

func lookup(vars []string, name string) string {
	for _, entry := range slices.Backward(vars) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}
