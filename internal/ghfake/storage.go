package ghfake

import (
	"crypto/rand"
	"net/http"
	"net/url"
)

// store returns a signed address on the storage host.
func (s *Server) store(name string, read func() ([]byte, error)) string {
	signature := rand.Text()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stored[signature] = read
	return s.storageURL + "/files/" + url.PathEscape(name) + "?signature=" + signature
}

// serveStored refuses a token, so that a client which leaks one fails its tests.
func serveStored(c *call) error {
	if c.req.Header.Get("Authorization") != "" {
		return refuse(http.StatusBadRequest, "Only one auth mechanism allowed")
	}
	c.server.mu.Lock()
	read := c.server.stored[c.query("signature")]
	c.server.mu.Unlock()
	if read == nil {
		return errNotFound
	}
	data, err := read()
	if err != nil {
		return err
	}
	return c.bytes("application/octet-stream", data)
}
