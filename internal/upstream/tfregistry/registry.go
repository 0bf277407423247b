package tfregistry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// URLVariable names the base URL for every provider whose config has none.
const URLVariable = "SDKREGEN_REGISTRY_URL"

const (
	// maxAnswer limits a JSON answer. The version list of hashicorp/aws is far under 1 MB.
	maxAnswer    = 32 << 20
	answerTime   = time.Minute
	downloadTime = 30 * time.Minute
	maxRedirects = 10
	maxAttempts  = 3
)

// retryPause is the wait before the second attempt. It doubles.
var retryPause = 500 * time.Millisecond

// Options set up a Provider.
type Options struct {
	// URL replaces the address's host. Without a path it is a host to discover services on;
	// with one it is the providers.v1 service itself.
	URL string
	// Getenv reads URLVariable and TF_TOKEN_*.
	Getenv func(name string) string
	// Transport is nil for Go's default.
	Transport http.RoundTripper
	Log       progress.Log
}

// Provider is one provider in its registry. It is safe for concurrent use.
type Provider struct {
	address Address
	// root is where the registry was said to be, and whose token is used.
	root   *url.URL
	token  string
	client *http.Client

	mu      sync.Mutex
	service *url.URL
}

// Open makes no request.
func Open(address Address, opts Options) (*Provider, error) {
	root := &url.URL{Scheme: "https", Host: address.Host}
	if custom := strings.TrimSpace(cmp.Or(opts.URL, opts.Getenv(URLVariable))); custom != "" {
		var err error
		root, err = url.Parse(custom)
		if err != nil || root.Host == "" || root.User != nil || root.RawQuery != "" || root.Scheme != "https" && root.Scheme != "http" {
			return nil, fault.Input("the registry URL for %s is not a plain http(s) URL", address).
				Hint("set upstream.registry-url or %s to something like https://registry.example.com/v1/providers/, and a token in TF_TOKEN_registry_example_com", URLVariable)
		}
	}
	provider := &Provider{
		address: address,
		root:    root,
		token:   tokenFor(root, opts.Getenv),
		client:  &http.Client{Transport: opts.Transport, CheckRedirect: keepTokenHome},
	}
	if provider.token != "" {
		cmp.Or(opts.Log, progress.Discard).Mask(provider.token)
	}
	return provider, nil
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

func keepTokenHome(next *http.Request, before []*http.Request) error {
	if len(before) >= maxRedirects {
		return errors.New("too many redirects")
	}
	if !sameOrigin(next.URL, before[0].URL) {
		next.Header.Del("Authorization")
	}
	return nil
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

// confidential reports whether a request to address stays unread on the network.
func confidential(address *url.URL) bool {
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
	var services struct {
		Providers string `json:"providers.v1"`
	}
	final, err := p.getJSON(ctx, p.root.ResolveReference(&url.URL{Path: "/.well-known/terraform.json"}), &services)
	if errors.Is(err, errNotFound) && p.root.Host != p.address.Host {
		return p.root, nil // a mirror that serves the providers at its top
	}
	if err != nil && !errors.Is(err, errNotFound) {
		return nil, err
	}
	if services.Providers != "" {
		if service, err := final.Parse(services.Providers); err == nil && service.User == nil {
			return service, nil
		}
	}
	return nil, fault.Failed("%s is not a provider registry: its service discovery names no providers.v1", p.root.Host).
		Hint("check the host in the provider's address, or set upstream.registry-url")
}

var errNotFound = errors.New("not found")

// getJSON returns the URL that answered, which relative URLs in the answer start from.
func (p *Provider) getJSON(ctx context.Context, address *url.URL, into any) (*url.URL, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	response, err := p.get(ctx, address, true)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	switch {
	case err != nil:
		return nil, fault.Failed("%s: %w", printable(address), err)
	case len(data) > maxAnswer:
		return nil, fault.Failed("%s: the answer is over the limit of %d MiB", printable(address), maxAnswer>>20)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return nil, fault.Failed("%s: the answer is not the registry protocol's JSON: %w", printable(address), err)
	}
	return response.Request.URL, nil
}

// get returns a response with status 200. It tries again after a server's passing trouble.
func (p *Provider) get(ctx context.Context, address *url.URL, withToken bool) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, fault.Failed("%s is not a valid URL", printable(address))
	}
	request.Header.Set("User-Agent", "sdkregen")
	if withToken && p.token != "" {
		if !confidential(address) {
			return nil, fault.Input("%s: a TF_TOKEN_* is never sent over plain http", printable(address)).Hint("use an https URL")
		}
		request.Header.Set("Authorization", "Bearer "+p.token)
	}
	for attempt := 1; ; attempt++ {
		response, err := p.client.Do(request)
		if failure, ok := errors.AsType[*url.Error](err); ok {
			return nil, fault.Failed("%s: %w", printable(address), failure.Err)
		}
		if response.StatusCode == http.StatusOK {
			return response, nil
		}
		response.Body.Close()
		passing := response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError
		if !passing || attempt == maxAttempts {
			return nil, p.refusal(address, response.StatusCode)
		}
		select {
		case <-time.After(retryPause << (attempt - 1)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (p *Provider) refusal(address *url.URL, status int) error {
	failure := fault.Failed("%s: HTTP %d %s", printable(address), status, http.StatusText(status))
	switch status {
	case http.StatusNotFound:
		return fmt.Errorf("%s: %w", printable(address), errNotFound)
	case http.StatusUnauthorized, http.StatusForbidden:
		return failure.Hint("set %s to a token that can read %s", p.TokenVariable(), p.address)
	}
	return failure
}

// printable leaves out the query, where a signed URL has its secret.
func printable(address *url.URL) string {
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}
