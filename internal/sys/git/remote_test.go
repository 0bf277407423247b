package git

import (
	"context"
	"encoding/base64"
	"strings"
	"testing"
)

func TestTheTokenGoesOnlyToGitHub(t *testing.T) {
	for address, want := range map[string]string{
		"https://GitHub.example/a/b.git":        "x-access-token:secret",
		"https://me:old@github.example/a/b.git": "x-access-token:secret",
		"https://me:pass@mirror.example/b.git":  "me:pass",
		"https://me:a^b%@mirror.example/b.git":  "me:a^b%",
		"https://me:a%40b@mirror.example/b.git": "me:a@b",
		"https://github.example.org/a/b.git":    "",
		"https://github.example:8443/a/b.git":   "",
		"git@github.example:a/b.git":            "",
	} {
		remote := Remote{URL: address, TokenHosts: []string{"github.example"}, Token: func(context.Context) (string, error) { return "secret", nil }}
		settings, err := remote.credentials(t.Context())
		got := []byte{}
		for _, s := range settings {
			got, _ = base64.StdEncoding.DecodeString(strings.TrimPrefix(s.value, "Authorization: Basic "))
		}
		if err != nil || string(got) != want {
			t.Errorf("%s gets %q (%v), want %q", address, got, err, want)
		}
		if strings.Contains(remote.PublicURL(), "me:") {
			t.Errorf("%s is shown as %s", address, remote.PublicURL())
		}
	}
}

func TestErrorsHoldNoLogin(t *testing.T) {
	for _, address := range []string{"https://secret@host.test/a", "https://me:se/cret@host.test/a", "https://host.test/a?token=secret"} {
		repo := Repo{remote: Remote{URL: address}}
		err := repo.explain(&Error{Subcommand: "push", Stderr: "fatal: unable to access '" + address + "': no route"}, "push to", "")
		if text := err.Error(); strings.Contains(text, "cret") || !strings.Contains(text, "access 'https://host.test/a': no route") {
			t.Errorf("got %s", text)
		}
	}
}
