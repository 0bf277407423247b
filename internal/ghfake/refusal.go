package ghfake

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"unicode/utf8"
)

const (
	docsURL  = "https://docs.github.com/rest"
	maxTitle = 256
	maxBody  = 65536
)

// refusal is an error that GitHub itself would answer with.
type refusal struct {
	status  int
	message string
	detail  object
}

func (r *refusal) Error() string {
	if r.detail["message"] != nil {
		return fmt.Sprintf("%s: %s", r.message, r.detail["message"])
	}
	return r.message
}

func refuse(status int, format string, args ...any) error {
	return &refusal{status: status, message: fmt.Sprintf(format, args...)}
}

var errNotFound = refuse(http.StatusNotFound, "Not Found")

func validationFailed(detail object) error {
	return &refusal{http.StatusUnprocessableEntity, "Validation Failed", detail}
}

func invalid(resource, format string, args ...any) error {
	return validationFailed(object{"resource": resource, "code": "custom", "message": fmt.Sprintf(format, args...)})
}

func invalidField(resource, field, code string) error {
	return validationFailed(object{"resource": resource, "field": field, "code": code})
}

func checkLength(resource, field, text string, limit int) error {
	if utf8.RuneCountInString(text) > limit {
		return invalid(resource, "%s is too long (maximum is %d characters)", field, limit)
	}
	return nil
}

// refuse replaces the reply. An error that is no refusal is the server's own fault.
func (c *call) refuse(err error) {
	r, ok := errors.AsType[*refusal](err)
	if !ok {
		c.server.report(err)
		r = &refusal{status: http.StatusInternalServerError, message: err.Error()}
	}
	if isGitPath(c.req.URL.Path) {
		c.status = r.status
		c.server.report(c.bytes("text/plain", []byte(r.message+"\n")))
		return
	}
	body := object{"message": r.message, "documentation_url": docsURL, "status": strconv.Itoa(r.status)}
	if r.detail != nil {
		body["errors"] = []object{r.detail}
	}
	c.server.report(c.json(r.status, body))
}
