package ghclient

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const maxMessage = 500

// errorBody covers the error replies of both REST and GraphQL.
type errorBody struct {
	Message string
	Errors  []errorDetail
}

type errorDetail struct {
	Message, Field, Code string
	Type                 string // GraphQL only
}

// UnmarshalJSON also takes a bare string, which some endpoints send.
func (d *errorDetail) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &d.Message) == nil {
		return nil
	}
	type fields errorDetail
	return json.Unmarshal(data, (*fields)(d))
}

// parseErrorBody returns an empty value for what is not JSON, such as a proxy's error page.
func parseErrorBody(data []byte) errorBody {
	var body errorBody
	_ = json.Unmarshal(data, &body)
	return body
}

// text is the message as one short line without the token.
func (b errorBody) text(token string) string {
	var parts []string
	if b.Message != "" {
		parts = append(parts, b.Message)
	}
	for _, d := range b.Errors {
		if detail := cmp.Or(d.Message, strings.TrimSpace(d.Field+" "+d.Code)); detail != "" {
			parts = append(parts, detail)
		}
	}
	text := strings.Join(parts, ": ")
	if token != "" {
		text = strings.ReplaceAll(text, token, "***")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	text = strings.TrimSuffix(strings.Join(words, " "), ".")
	if runes := []rune(text); len(runes) > maxMessage {
		text = string(runes[:maxMessage]) + "…"
	}
	return text
}

var (
	kindOfStatus = map[int]error{
		http.StatusUnauthorized: ErrUnauthorized,
		http.StatusForbidden:    ErrForbidden,
		http.StatusNotFound:     ErrNotFound,
	}
	kindOfGraphQLType = map[string]error{
		"FORBIDDEN":           ErrForbidden,
		"INSUFFICIENT_SCOPES": ErrForbidden,
		"NOT_FOUND":           ErrNotFound,
	}
)

// errorFromReply reads an error reply. now is the server's time.
func errorFromReply(resp *http.Response, body errorBody, token string, now time.Time) *Error {
	status := resp.StatusCode
	e := &Error{
		Request: describe(resp.Request), Status: status, kind: kindOfStatus[status],
		Message:    cmp.Or(body.text(token), http.StatusText(status), "refused"),
		retryAfter: requestedWait(resp.Header, now),
	}
	if status == http.StatusOK { // GraphQL
		e.Status, e.kind = 0, kindOfGraphQLType[body.Errors[0].Type]
	}
	mayBeLimit := status == http.StatusForbidden || status == http.StatusOK
	switch {
	case status == http.StatusTooManyRequests,
		mayBeLimit && (e.retryAfter > 0 || e.mentions("rate limit") || e.mentions("abuse detection")):
		e.kind = ErrRateLimited
	case status >= http.StatusInternalServerError && status != http.StatusNotImplemented,
		status == http.StatusRequestTimeout,
		e.mentions("something went wrong while executing your query"),
		e.mentions("could not resolve to a node"): // GitHub's replicas lag behind a new pull request
		e.transient = true
	case e.mentions("already exists"):
		e.kind = ErrAlreadyExists
	case e.mentions("reference does not exist"), e.mentions("git repository is empty"):
		e.kind = ErrNotFound
	case e.mentions("too_large"), e.mentions("blob is too large"):
		e.kind = ErrTooLarge
	}
	return e
}

func (e *Error) mentions(words string) bool {
	return strings.Contains(strings.ToLower(e.Message), words)
}

// requestedWait returns the wait that the headers ask for, or 0.
func requestedWait(h http.Header, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(h.Get("Retry-After"), 10, 31); err == nil {
		return max(time.Duration(seconds)*time.Second, time.Second)
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(at.Sub(now).Round(time.Second), time.Second)
	}
	reset, err := strconv.ParseInt(h.Get("X-RateLimit-Reset"), 10, 64)
	if err != nil || h.Get("X-RateLimit-Remaining") != "0" {
		return 0
	}
	// One more second, because both clocks are known to the second only.
	return max(time.Unix(reset+1, 0).Sub(now).Round(time.Second), time.Second)
}

// networkError describes a request that got no whole reply.
func networkError(req *http.Request, err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // its text holds the whole address, query included
	}
	if strings.HasPrefix(err.Error(), "failed to parse Location header") { // that error quotes the address, which may be signed
		return &Error{Request: describe(req), Message: "redirected to a malformed address"}
	}
	if errors.Is(err, io.EOF) { // a download's reader would take EOF for the file's end
		err = fmt.Errorf("the connection was closed: %w", io.ErrUnexpectedEOF)
	}
	e := &Error{Request: describe(req), Message: err.Error(), cause: err}
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
		e.Hint = "Check the address and the network"
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		e.Hint = "If the server uses a private certificate authority, name its certificate in SSL_CERT_FILE"
	} else {
		e.transient = req != nil && req.Context().Err() == nil
	}
	return e
}
