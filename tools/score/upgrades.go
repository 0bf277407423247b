package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sdkregen/sdkregen/internal/sys/download"
)

// upgrade is two releases of the GitHub repository owner/pulumi-provider.
type upgrade struct{ owner, provider, from, to string }

// upgrades are major releases, and minor ones that broke programs.
var upgrades = []upgrade{
	{"pulumi", "auth0", "2.24.3", "3.0.0"},
	{"pulumi", "azuread", "4.3.0", "5.0.0"},
	{"pulumi", "azuread", "5.53.9", "6.0.0"},
	{"pulumi", "cloudflare", "4.16.0", "5.0.0"},
	{"pulumi", "docker", "3.6.1", "4.0.0"},
	{"pulumi", "fastly", "8.14.0", "9.0.0"},
	{"pulumi", "fastly", "10.1.1", "11.0.0"},
	{"pulumi", "github", "5.26.0", "6.0.0"},
	{"pulumi", "gitlab", "5.0.2", "6.0.0"},
	{"pulumi", "gitlab", "6.11.0", "7.0.0"},
	{"pulumi", "gitlab", "8.11.0", "9.0.0"},
	{"pulumi", "gitlab", "9.11.1", "10.0.0"},
	{"pulumi", "keycloak", "5.4.0", "6.0.0"},
	{"pulumi", "linode", "4.39.0", "5.0.0"},
	{"pulumi", "linode", "5.14.1", "6.0.0"},
	{"pulumi", "mongodbatlas", "3.38.0", "4.0.0"},
	{"pulumi", "okta", "3.23.0", "4.0.0"},
	{"pulumi", "okta", "4.20.0", "5.0.0"},
	{"pulumi", "openstack", "4.1.3", "5.0.0"},
	{"pulumi", "tls", "4.4.0", "4.5.0"},
	{"pulumi", "tls", "4.11.4", "5.0.0"},
	{"pulumiverse", "grafana", "0.19.2", "1.0.0"},
	{"pulumiverse", "scaleway", "1.11.1", "1.12.0"},
}

func (u upgrade) String() string { return u.provider + "-" + u.from + "-" + u.to }

const maxSchemaSize = 200 << 20

// schemaFile returns the path of a release's schema, and downloads it if the folder of schemas lacks it.
func (s settings) schemaFile(u upgrade, version string) (string, error) {
	path := filepath.Join(s.schemas, fmt.Sprintf("%s-v%s.json", u.provider, version))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	address := fmt.Sprintf("%s/%s/pulumi-%s/v%s/provider/cmd/pulumi-resource-%[3]s/schema.json", s.source, u.owner, u.provider, version)
	reply, err := download.Client{}.Get(context.Background(), download.Request{URL: address, Limit: maxSchemaSize})
	if err != nil {
		return "", fmt.Errorf("%s is missing: %w", path, err)
	}
	defer reply.Close()
	schema, err := reply.Bytes()
	if err != nil {
		return "", err
	}
	return path, writeFile(path, schema)
}
