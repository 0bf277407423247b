package ghfake_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/sdkregen/sdkregen/internal/ghfake"
)

func TestScheduleEndsAfterSixtyIdleDays(t *testing.T) {
	const day = 24 * time.Hour
	gh, repo := start(t)
	enable := func(file string, permissions ghfake.Permissions) int {
		req, err := http.NewRequest(http.MethodPut, gh.APIURL+"/repos/acme/widgets/actions/workflows/"+file+"/enable", nil)
		if err != nil {
			t.Fatal(err)
		}
		req.Header.Set("Authorization", "Bearer "+repo.ActionsToken(permissions))
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
		return resp.StatusCode
	}
	gh.Advance(59 * day)
	same(t, enable("ci.yml", ghfake.ReadWrite), http.StatusForbidden)
	same(t, enable("other.yml", ghfake.Permissions{Actions: ghfake.CanWrite}), http.StatusNotFound)
	same(t, enable("ci.yml", ghfake.Permissions{Actions: ghfake.CanWrite}), http.StatusNoContent)
	gh.Advance(59 * day)
	same(t, repo.ScheduleIsOn("ci.yml"), true)
	gh.Advance(2 * day)
	same(t, repo.ScheduleIsOn("ci.yml"), false)
}
