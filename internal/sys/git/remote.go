package git

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/url"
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
func (r Remote) PublicURL() string { return withoutUser(r.URL) }

func (r Remote) pushURL() string { return cmp.Or(r.PushURL, r.URL) }

func withoutUser(address string) string {
	parsed := httpURL(address)
	if parsed == nil {
		return address
	}
	parsed.User = nil
	return parsed.String()
}

func httpURL(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return nil
	}
	return parsed
}

// credentials returns the settings that authenticate git: the token where the remote is GitHub,
// else what the URL itself holds.
func (r Remote) credentials(ctx context.Context) ([]setting, error) {
	var settings []setting
	for _, address := range []string{r.URL, r.pushURL()} {
		parsed := httpURL(address)
		if parsed == nil {
			continue
		}
		login, err := r.login(ctx, parsed)
		if err != nil {
			return nil, err
		}
		if login == "" {
			continue
		}
		// The empty value drops any header from the user's config: GitHub refuses two.
		key := "http." + withoutUser(address) + ".extraHeader"
		header := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(login))
		settings = append(settings, setting{key, ""}, setting{key, header})
	}
	return settings, nil
}

func (r Remote) login(ctx context.Context, address *url.URL) (string, error) {
	for _, host := range r.TokenHosts {
		if r.Token != nil && strings.EqualFold(host, address.Host) {
			if token, err := r.Token(ctx); err != nil || token != "" {
				return "x-access-token:" + token, err
			}
		}
	}
	if address.User == nil {
		return "", nil
	}
	password, _ := address.User.Password()
	return address.User.Username() + ":" + password, nil
}
