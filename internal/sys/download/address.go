package download

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/cenkalti/backoff/v5"
)

const maxRedirects = 10

// Redact returns an address without its user, password, query and fragment, any of which may be a secret.
func Redact(address string) string {
	parsed, err := url.Parse(address)
	// A password with a slash in it is parsed as a port and a path, and the @ then stands in the path.
	if err != nil || parsed.Host == "" || parsed.Port() != "" && strings.Contains(parsed.Path, "@") {
		return "the URL"
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path}).String()
}

// SameOrigin reports whether a credential for one address may be sent to the other.
func SameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

func isWeb(address *url.URL) bool {
	return address.Host != "" && (address.Scheme == "https" || address.Scheme == "http")
}

// checkRedirect is stricter than Go, which sends credentials on to a subdomain or another port.
func checkRedirect(next *http.Request, before []*http.Request) error {
	first := before[0].URL
	switch {
	case len(before) >= maxRedirects:
		return backoff.Permanent(errors.New("too many redirects"))
	case !isWeb(next.URL), first.Scheme == "https" && next.URL.Scheme != "https":
		return backoff.Permanent(errors.New("redirected to an address that is not https"))
	}
	next.Header.Del("Referer") // it would pass on a signed query
	// Credentials that were dropped stay dropped, so that another server cannot use them by redirecting back.
	if !SameOrigin(next.URL, first) || before[len(before)-1].Header.Get("Authorization") == "" {
		next.Header.Del("Authorization")
	}
	return nil
}
