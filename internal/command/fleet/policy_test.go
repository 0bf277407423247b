package fleet

import (
	"testing"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
)

func TestWhichHostsAPackageMayName(t *testing.T) {
	policy := Policy{Hosts: []string{"TF.example.test"}}
	for _, c := range []struct {
		registry, registryURL, schemaURL string
		allowed                          bool
	}{
		{allowed: true},
		{registry: "hashicorp/tls", allowed: true},
		{registry: "registry.terraform.io/hashicorp/tls", allowed: true},
		{registry: "tf.example.test/acme/box", allowed: true},
		{schemaURL: "https://tf.example.test/{tag}.json", allowed: true},
		{registry: "other.example.test/acme/box"},
		{registry: "tf.example.test:8443/acme/box"},
		{registry: "hashicorp/tls", registryURL: "https://other.example.test/v1/"},
		{schemaURL: "https://tf.example.test.other.test/{tag}.json"},
	} {
		pkg := project.Package{Name: "box", Upstream: config.Upstream{Registry: c.registry, RegistryURL: c.registryURL}}
		settings := config.Config{Packages: []config.Package{{Name: "box", Schema: config.Schema{URL: c.schemaURL}}}}
		if err := policy.checkPackage(pkg, settings); (err == nil) != c.allowed {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
