package fleet

import (
	"context"
	"net/url"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
)

// Policy is what the operator lets a repository's files make this machine do.
type Policy struct {
	// AllowCode lets commands and provider plugins run. They can reach any host, so it allows all.
	AllowCode bool
	// Hosts may be named as a registry or in a schema's URL. Each is HOST or HOST:PORT, as in the URL.
	Hosts []string
	// PrivateUpstreams, each OWNER/NAME, may show in the pull requests of public repositories.
	PrivateUpstreams []string
}

// checkPackage refuses a package that names a host of its own choosing. A request there could reach into
// the operator's network, or spend the operator's token for that host.
func (p Policy) checkPackage(pkg project.Package, settings config.Config) error {
	if p.AllowCode {
		return nil
	}
	addresses := []string{pkg.Upstream.RegistryURL}
	// A provider's address that cannot be parsed fails later, with a better message and no request.
	if provider, err := tfregistry.ParseAddress(pkg.Upstream.Registry); err == nil && !provider.InPublicRegistry() {
		addresses = append(addresses, "https://"+provider.Host)
	}
	for _, entry := range settings.Packages {
		if strings.EqualFold(entry.Name, pkg.Name) {
			addresses = append(addresses, entry.Schema.URL)
		}
	}
	for _, address := range addresses {
		parsed, err := url.Parse(address)
		if err != nil {
			return fault.Input("it names an address that is no URL").Hint("check registry-url and schema.url in its %s", config.FileName)
		}
		if address != "" && !containsFold(p.Hosts, parsed.Host) {
			return fault.Input("it would fetch from %s, which this run does not allow", parsed.Host).
				Hint("if every repository of the fleet may use that host, pass --allow-host %s", parsed.Host)
		}
	}
	return nil
}

// checkDisclosure refuses to put a private upstream's notes and API into a public pull request.
// Whoever can push to the repository could otherwise publish all that the operator's token reads.
func (p Policy) checkDisclosure(ctx context.Context, catalog *upstream.Catalog, pkg project.Package) error {
	if p.AllowCode || containsFold(p.PrivateUpstreams, pkg.Upstream.GitHub) {
		return nil
	}
	private, err := catalog.IsPrivate(ctx, pkg.Upstream)
	if err != nil || !private {
		return err
	}
	return fault.Input("its upstream %s is private, and the pull request would be public", pkg.Upstream.GitHub).
		Hint("if that upstream's notes and API may be published, pass --allow-private-upstream %s", pkg.Upstream.GitHub)
}
