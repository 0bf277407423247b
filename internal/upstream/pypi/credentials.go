package pypi

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// endpoint is an index that is ready to be asked.
type endpoint struct {
	// host is the only part that messages show.
	host string
	// base has no credentials.
	base          *url.URL
	authorization string
}

var notInVariable = regexp.MustCompile(`[^A-Z0-9]`)

// connect takes an index's credentials from its URL, else from uv's or Poetry's variables for its name, else from .netrc.
func (c *Client) connect(index Index) (*endpoint, error) {
	expanded := c.expand(index)
	if missing := variable.FindString(expanded.URL); missing != "" {
		return nil, fault.Input("the address of %s needs %s, which is not set", index.host(), missing).Hint("set that variable")
	}
	base, err := url.Parse(expanded.address())
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" {
		// The address is not shown, because a mistyped one may have its password anywhere.
		return nil, fault.Input("an index's address is not an http or https URL").
			Hint("write it like %s, and percent-encode a password in it", PublicURL)
	}

	user, password, _ := strings.Cut(credentialsIn(expanded.URL), ":")
	user, password = unescape(user), unescape(password)
	if user == "" && password == "" && index.Name != "" {
		name := notInVariable.ReplaceAllString(strings.ToUpper(index.Name), "_")
		user = cmp.Or(c.getenv("UV_INDEX_"+name+"_USERNAME"), c.getenv("POETRY_HTTP_BASIC_"+name+"_USERNAME"))
		password = cmp.Or(c.getenv("UV_INDEX_"+name+"_PASSWORD"), c.getenv("POETRY_HTTP_BASIC_"+name+"_PASSWORD"))
	}
	if password == "" {
		netrc, err := readUserFile(cmp.Or(c.getenv("NETRC"), below(home(c.getenv), ".netrc")))
		if err != nil {
			return nil, err
		}
		if login, secret := netrcEntry(netrc, base.Hostname()); secret != "" && (user == "" || user == login) {
			user, password = login, secret
		}
	}

	connected := &endpoint{host: index.host(), base: base}
	if user != "" || password != "" {
		connected.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
	}
	return connected, nil
}

// credentialsIn returns USER:PASSWORD as written. url.Parse would refuse characters that pip accepts there.
func credentialsIn(address string) string {
	_, credentials, _ := strings.Cut(userInfo.FindString(strings.TrimSpace(address)), "://")
	return strings.TrimSuffix(credentials, "@")
}

func unescape(text string) string {
	plain, err := url.PathUnescape(text)
	if err != nil {
		return text
	}
	return plain
}

// netrcEntry ignores the default entry, whose password would go to any host.
func netrcEntry(netrc, host string) (login, password string) {
	var words []string
	for line := range strings.Lines(netrc) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			words = append(words, strings.Fields(line)...)
		}
	}
	machine := ""
	for i := 0; i+1 < len(words); i += 2 {
		switch key, value := words[i], strings.Trim(words[i+1], `"`); {
		case key == "default":
			machine = ""
			i-- // it has no value
		case key == "machine":
			machine = value
		case !strings.EqualFold(machine, host):
		case key == "login":
			login = cmp.Or(login, value)
		case key == "password":
			password = cmp.Or(password, value)
		}
	}
	return login, password
}
