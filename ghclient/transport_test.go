package ghclient

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestRedirectsThatAreRefused(t *testing.T) {
	first := httptest.NewRequest(http.MethodPost, "https://api.example.com/a", nil)
	for want, next := range map[string]*http.Request{
		"not https":      httptest.NewRequest(http.MethodPost, "http://api.example.com/b", nil),
		"drop the write": httptest.NewRequest(http.MethodGet, "https://api.example.com/b", nil),
	} {
		if err := checkRedirect(next, []*http.Request{first}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestGraphQLAddressIsDerived(t *testing.T) {
	for api, want := range map[string]string{
		"":                                "https://api.github.com/graphql",
		"https://api.example.ghe.com":     "https://api.example.ghe.com/graphql",
		"https://git.example.com/api/v3/": "https://git.example.com/api/graphql",
	} {
		if client, err := New(Options{APIURL: api}); err != nil || client.session.graphQL.String() != want {
			t.Errorf("%q gives %v, %v", api, client, err)
		}
	}
}
