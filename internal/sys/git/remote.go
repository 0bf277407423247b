package git

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Remote is a repository to fetch from and push to.
type Remote struct {
	URL string
	// PushURL is where pushes go when that is not URL.
	PushURL string
	// Token gives the GitHub token. It is sent to TokenHosts and nowhere else.
	Token      func(context.Context) (string, error)
	TokenHosts []string
}

// PublicURL returns the URL without any password in it.
func (r Remote) PublicURL() string { return withoutLogin(r.URL) }

func (r Remote) pushURL() string { return cmp.Or(r.PushURL, r.URL) }

// urlLogin matches a web address up to its @. It takes more than net/url does, because git accepts
// passwords with characters that a URL may not hold.
var urlLogin = regexp.MustCompile(`(?i)(https?://)([^\s/]*)@`)

// withoutLogin removes the user and the password, either of which may be a token, from a web address.
func withoutLogin(address string) string { return urlLogin.ReplaceAllString(address, "$1") }

var urlSecrets = regexp.MustCompile(`(://)(?:\S*@)?([^\s?']*)(?:\?[^\s']*)?`)

// redact removes the login and the query from each URL in a message, also from one that is malformed.
func redact(message string) string { return urlSecrets.ReplaceAllString(message, "$1$2") }

// credentials returns the settings that authenticate git: the token where the remote is GitHub,
// else what the URL itself holds.
func (r Remote) credentials(ctx context.Context) ([]setting, error) {
	var settings []setting
	for _, address := range []string{r.URL, r.pushURL()} {
		parsed, err := url.Parse(withoutLogin(address))
		if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") {
			continue
		}
		login, err := r.login(ctx, parsed.Host, address)
		if err != nil {
			return nil, err
		}
		if login == "" {
			continue
		}
		// The empty value drops any header from the user's config: GitHub refuses two.
		key := "http." + withoutLogin(address) + ".extraHeader"
		header := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(login))
		settings = append(settings, setting{key, ""}, setting{key, header})
	}
	return settings, nil
}

// login returns USER:PASSWORD, or "" for none.
func (r Remote) login(ctx context.Context, host, address string) (string, error) {
	isHost := func(tokenHost string) bool { return strings.EqualFold(tokenHost, host) }
	if r.Token != nil && slices.ContainsFunc(r.TokenHosts, isHost) {
		if token, err := r.Token(ctx); err != nil || token != "" {
			return "x-access-token:" + token, err
		}
	}
	match := urlLogin.FindStringSubmatch(address)
	if match == nil {
		return "", nil
	}
	user, password, _ := strings.Cut(match[2], ":")
	return unescape(user) + ":" + unescape(password), nil
}

// unescape leaves text with a stray % as it is, like git.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
