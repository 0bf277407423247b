package ghfake

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

const (
	uploadPack  = "git-upload-pack"
	receivePack = "git-receive-pack"
	flushPacket = "0000"
)

func isGitPath(path string) bool {
	return strings.HasSuffix(path, "/info/refs") || strings.HasSuffix(path, "/"+uploadPack) || strings.HasSuffix(path, "/"+receivePack)
}

func packet(text string) string { return fmt.Sprintf("%04x%s", len(text)+4, text) }

// authorizeGit finds the repository of a git request and checks the caller's access.
func (c *call) authorizeGit(service string) error {
	c.header.Set("WWW-Authenticate", `Basic realm="GitHub"`)
	if err := c.signIn(); err != nil {
		return err
	}
	c.repo = c.server.Repo(c.req.PathValue("owner") + "/" + strings.TrimSuffix(c.req.PathValue("repo"), ".git"))
	if c.repo != nil {
		defer c.repo.lock()()
	}
	hidden := c.repo == nil || !c.sees(c.repo)
	switch {
	case c.grant == nil && (hidden || service == receivePack):
		return refuse(http.StatusUnauthorized, "No anonymous access.")
	case hidden:
		return refuse(http.StatusNotFound, "Repository not found.")
	case !c.may(contents, CanRead):
		return refuse(http.StatusForbidden, "Write access to repository not granted.")
	case service == receivePack && !c.may(contents, CanWrite):
		return refuse(http.StatusForbidden, "Permission to %s.git denied to %s.", c.repo.FullName(), c.grant.user.login)
	case service == receivePack && c.repo.settings.Archived:
		return refuse(http.StatusForbidden, "This repository was archived so it is read-only.")
	}
	c.header.Del("WWW-Authenticate")
	return nil
}

// runService runs one round of git's stateless protocol.
func (c *call) runService(service string, input []byte, flags ...string) ([]byte, error) {
	args := append([]string{strings.TrimPrefix(service, "git-"), "--stateless-rpc"}, flags...)
	out, err := c.repo.run(input, []string{"GIT_PROTOCOL=" + c.req.Header.Get("Git-Protocol")}, append(args, ".")...)
	if err != nil && len(out) == 0 {
		return nil, refuse(http.StatusBadRequest, "%v", err)
	}
	return out, nil // any output tells the client of the error
}

func advertise(c *call) error {
	service := c.query("service")
	if service != uploadPack && service != receivePack {
		return refuse(http.StatusForbidden, "Please upgrade your git client.")
	}
	if err := c.authorizeGit(service); err != nil {
		return err
	}
	refs, err := c.advertisement(service)
	if err != nil {
		return err
	}
	return c.bytes("application/x-"+service+"-advertisement", append([]byte(packet("# service="+service+"\n")+flushPacket), refs...))
}

// advertisement keeps the greeting of protocol version 2, which names no refs. That saves a process at each fetch.
func (c *call) advertisement(service string) ([]byte, error) {
	isGreeting := service == uploadPack && c.req.Header.Get("Git-Protocol") == "version=2"
	if kept := c.server.greeting.Load(); isGreeting && kept != nil {
		return *kept, nil
	}
	out, err := c.runService(service, nil, "--advertise-refs")
	if isGreeting && err == nil {
		c.server.greeting.Store(&out)
	}
	return out, err
}

func serveFetch(c *call) error {
	if err := c.authorizeGit(uploadPack); err != nil {
		return err
	}
	out, err := c.runService(uploadPack, c.payload)
	if err != nil {
		return err
	}
	return c.bytes("application/x-git-upload-pack-result", out)
}

func servePush(c *call) error {
	if err := c.authorizeGit(receivePack); err != nil {
		return err
	}
	defer c.repo.lock()()
	p := parsePush(c.payload)
	if len(p.updates) == 0 {
		return c.bytes(pushResultType, nil) // git probes like this before a large push
	}
	input := c.payload
	if len(p.pack) > 0 {
		// The objects go in first, so that the rules can look at them before any ref moves.
		if _, err := c.repo.run(p.pack, nil, "index-pack", "--stdin", "--fix-thin"); err != nil {
			return refuse(http.StatusBadRequest, "%v", err)
		}
		input = []byte(string(p.commands) + emptyPack)
	}
	if why := c.violatedRule(p); why != nil {
		return c.rejectPush(p, *why)
	}
	out, err := c.runService(receivePack, input)
	return cmp.Or(err, c.repo.refsMoved(), c.bytes(pushResultType, out))
}
