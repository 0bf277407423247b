package tfregistry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// URLVariable names the base URL for every provider whose config has none.
const URLVariable = "SDKREGEN_REGISTRY_URL"

const (
	// maxAnswer limits a JSON answer. The version list of hashicorp/aws is far under 1 MB.
	maxAnswer  = 32 << 20
	maxArchive = 1 << 30
)

// Provider is one provider in its registry. It is safe for concurrent use.
type Provider struct {
	address Address
	// root is where the registry was said to be, and whose token is used.
	root   *url.URL
	token  string
	client download.Client

	mu      sync.Mutex
	service *url.URL
}

// OpenUpstream opens the provider that an upstream's settings name. It makes no request, and log may be nil.
// A registry URL without a path is a host to discover services on. With one, it is the providers.v1 service itself.
func OpenUpstream(settings config.Upstream, getenv func(string) string, log progress.Log) (*Provider, error) {
	address, err := ParseAddress(settings.Registry)
	if err != nil {
		return nil, fault.Input("upstream.registry: %w", err)
	}
	root := &url.URL{Scheme: "https", Host: address.Host}
	if custom := strings.TrimSpace(cmp.Or(settings.RegistryURL, getenv(URLVariable))); custom != "" {
		root, err = url.Parse(custom)
		if err != nil || root.Host == "" || root.User != nil || root.RawQuery != "" || root.Scheme != "https" && root.Scheme != "http" {
			return nil, fault.Input("the registry URL for %s is not a plain http(s) URL", address).
				Hint("set upstream.registry-url or %s to something like https://registry.example.com/v1/providers/, and a token in TF_TOKEN_registry_example_com", URLVariable)
		}
	}
	token := tokenFor(root, getenv)
	if token != "" {
		cmp.Or(log, progress.Discard).Mask(token)
	}
	return &Provider{address: address, root: root, token: token, client: download.Client{Log: log}}, nil
}

// Address returns the provider's address.
func (p *Provider) Address() Address { return p.address }

// TokenVariable names the variable that holds the registry's token.
func (p *Provider) TokenVariable() string { return "TF_TOKEN_" + encodeHost(p.root.Hostname()) }

// Public reports whether the bridge can download the provider by itself. It goes to the
// address's own host, and sends no token.
func (p *Provider) Public() bool {
	return p.token == "" && p.root.String() == "https://"+p.address.Host
}

// tokenFor reads the host's TF_TOKEN_* in each spelling that Terraform accepts.
func tokenFor(root *url.URL, getenv func(string) string) string {
	for _, host := range []string{root.Host, root.Hostname()} {
		host = strings.ToLower(host)
		for _, name := range []string{encodeHost(host), strings.ReplaceAll(host, ".", "_"), host} {
			if token := cmp.Or(getenv("TF_TOKEN_"+name), getenv("TF_TOKEN_"+strings.ToUpper(name))); token != "" {
				return strings.TrimSpace(token)
			}
		}
	}
	return ""
}

func encodeHost(host string) string { return strings.NewReplacer(".", "_", "-", "__").Replace(host) }

// safeForToken reports whether a request to address is encrypted or stays on this machine.
func safeForToken(address *url.URL) bool {
	return address.Scheme == "https" || address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}

// endpoint returns the URL of a path below the provider's own.
func (p *Provider) endpoint(ctx context.Context, path ...string) (*url.URL, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.service == nil {
		service, err := p.discover(ctx)
		if err != nil {
			return nil, err
		}
		p.service = service
	}
	return p.service.JoinPath(p.address.Namespace, p.address.Type).JoinPath(path...), nil
}

func (p *Provider) discover(ctx context.Context) (*url.URL, error) {
	if strings.Trim(p.root.Path, "/") != "" {
		return p.root, nil
	}
	wellKnown := p.root.ResolveReference(&url.URL{Path: "/.well-known/terraform.json"})
	services, final, err := getJSON(ctx, p, wellKnown, func(services map[string]any) bool { return len(services) > 0 })
	if isNotFound(err) && p.root.Host != p.address.Host {
		return p.root, nil // a mirror that serves the providers at its top
	}
	if err != nil && !isNotFound(err) {
		return nil, err
	}
	if providers, _ := services["providers.v1"].(string); providers != "" {
		if service, err := final.Parse(providers); err == nil && service.User == nil {
			return service, nil
		}
	}
	return nil, fault.Failed("%s is not a provider registry: its service discovery names no providers.v1", p.root.Host).
		Hint("check the host in the provider's address, or set upstream.registry-url")
}

func isNotFound(err error) bool { return download.Status(err) == http.StatusNotFound }

// getJSON asks again while the answer is not complete. It also returns the URL that answered,
// which relative URLs in the answer start from.
func getJSON[T any](ctx context.Context, p *Provider, address *url.URL, complete func(T) bool) (answer T, final *url.URL, err error) {
	request := download.Request{Accept: "application/json", Limit: maxAnswer, Check: func(reply *download.Reply) error {
		var decoded T
		if err := json.NewDecoder(reply.File).Decode(&decoded); err != nil {
			return fmt.Errorf("the answer is not the registry protocol's JSON: %w", err)
		}
		if !complete(decoded) {
			return errors.New("the answer lacks what the registry protocol requires")
		}
		answer = decoded
		return nil
	}}
	reply, err := p.get(ctx, address, true, request)
	if err != nil {
		return answer, nil, err
	}
	return answer, reply.URL, reply.Close()
}

func (p *Provider) get(ctx context.Context, address *url.URL, withToken bool, request download.Request) (*download.Reply, error) {
	request.URL = address.String()
	if withToken && p.token != "" {
		if !safeForToken(address) {
			return nil, fault.Input("%s: a TF_TOKEN_* is never sent over plain http", download.Redact(request.URL)).Hint("use an https URL")
		}
		request.Authorization = "Bearer " + p.token
	}
	reply, err := p.client.Get(ctx, request)
	switch status := download.Status(err); {
	case err == nil:
		return reply, nil
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return nil, fault.Failed("%w", err).Hint("set %s to a token that can read %s", p.TokenVariable(), p.address)
	}
	return nil, fault.Failed("%w", err)
}
