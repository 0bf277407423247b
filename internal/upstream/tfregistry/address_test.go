package tfregistry

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestParseAddress(t *testing.T) {
	for _, test := range []struct{ text, want, repository string }{
		{"random", "hashicorp/random", "hashicorp/terraform-provider-random"},
		{" NetApp/netapp-CloudManager ", "netapp/netapp-cloudmanager", "netapp/terraform-provider-netapp-cloudmanager"},
		{"registry.opentofu.org/acme/box", "acme/box", "acme/terraform-provider-box"},
		{"registry.terraform.io:443/acme/box", "registry.terraform.io/acme/box", "acme/terraform-provider-box"},
		{"tf.example.com:8443/acme/box", "tf.example.com:8443/acme/box", ""},
	} {
		got, err := ParseAddress(test.text)
		if err != nil || got.String() != test.want || got.Repository() != test.repository {
			t.Errorf("%q: got %s in %q, %v; want %s in %q", test.text, got, got.Repository(), err, test.want, test.repository)
		}
	}
	for text, want := range map[string]string{
		"":                            "not a provider address",
		"a/b/c/d":                     "not a provider address",
		"../acme/box":                 "not a provider address",
		"acme/..":                     "not a provider address",
		"https://example.com/a/b":     "not a provider address",
		"acme/terraform-provider-box": "ends in acme/box",
	} {
		if _, err := ParseAddress(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	f.Add("hashicorp/random")
	f.Add("TF.example.com:8443/acme/box")
	f.Add("a:443:443/b/c")
	f.Fuzz(func(t *testing.T, text string) {
		address, err := ParseAddress(text)
		if err != nil {
			return
		}
		if again, err := ParseAddress(address.String()); err != nil || again != address {
			t.Errorf("%q reads back as %v, %v", address, again, err)
		}
		if folder := address.Host + "/" + address.Namespace + "/" + address.Type; filepath.ToSlash(filepath.Clean(folder)) != folder {
			t.Errorf("%q is not three plain folders", folder)
		}
	})
}
