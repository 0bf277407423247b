package ghclient

import (
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"
)

func TestErrorBodyShapes(t *testing.T) {
	for body, want := range map[string]string{
		`{"message": "Validation Failed", "errors": [{"field": "head", "code": "invalid"}]}`: "Validation Failed: head invalid",
		`{"message": "Unprocessable Entity", "errors": ["Could not approve."]}`:              "Unprocessable Entity: Could not approve",
		`{"errors": [{"type": "FORBIDDEN", "message": "No", "path": ["viewer", 0]}]}`:        "No",
		`<html>Bad gateway</html>`: "",
	} {
		if got := parseErrorBody([]byte(body)).text(""); got != want {
			t.Errorf("%s gives %q, want %q", body, got, want)
		}
	}
}

func FuzzRefusal(f *testing.F) {
	f.Add(`{"message": "a\n\u001b[0m", "errors": ["x", {"code": "y"}]}`, "30", "1700000000")
	f.Add(`{"errors": null}`, "Wed, 21 Oct 2015 07:28:00 GMT", "9223372036854775807")
	f.Fuzz(func(t *testing.T, body, retryAfter, reset string) {
		resp := &http.Response{StatusCode: http.StatusForbidden, Header: http.Header{}}
		resp.Header.Set("Retry-After", retryAfter)
		resp.Header.Set("X-RateLimit-Remaining", "0")
		resp.Header.Set("X-RateLimit-Reset", reset)
		e := errorFromReply(resp, parseErrorBody([]byte(body)), "", time.Unix(1_700_000_000, 0))
		if e.retryAfter < 0 || strings.ContainsFunc(e.Message, unicode.IsControl) || utf8.RuneCountInString(e.Message) > maxMessage+1 {
			t.Errorf("wait %s, message %q", e.retryAfter, e.Message)
		}
	})
}
