package conformance_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/conformance"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

func TestCheckCatchesMistakes(t *testing.T) {
	checker, err := conformance.New(testenv.Tool(t, "github"))
	if err != nil {
		testenv.Missing(t, "%v: run .ci/install github-specs", err)
	}
	exchanges := make(chan ghfake.Exchange, 1)
	gh, err := ghfake.Start(ghfake.Options{Inspect: func(x ghfake.Exchange) { exchanges <- x }})
	if err != nil {
		t.Fatal(err)
	}
	defer gh.Close()
	repo := gh.CreateRepo("acme/widgets")
	repo.Publish(ghfake.Release{Tag: "v1"})
	token := repo.ActionsToken(ghfake.ReadWrite)

	replace := func(old, wrong string) func(*ghfake.Exchange) {
		return func(x *ghfake.Exchange) { x.Body = bytes.ReplaceAll(x.Body, []byte(old), []byte(wrong)) }
	}
	const (
		releases = "GET /repos/acme/widgets/releases"
		issues   = "POST /repos/acme/widgets/issues"
		graphQL  = "POST /graphql"
		viewer   = `{"query": "{ viewer { login databaseId } }"}`
		tags     = `{"variables": {"owner": "acme", "name": "widgets"}, "query": "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { ` +
			`refs(refPrefix: \"refs/tags/\") { pageInfo { hasNextPage endCursor } nodes { name target { __typename oid ... on Commit { committedDate } } } } } }"}`
	)
	for _, c := range []struct {
		name, request, body string
		// corrupt changes a right exchange into a wrong one. Without it the request itself is wrong.
		corrupt func(*ghfake.Exchange)
		want    string
	}{
		{name: "unknown path", request: "GET /repos/acme/widgets/nothing", want: "no such operation"},
		{name: "unknown parameter", request: releases + "?perpage=5", want: "perpage"},
		{name: "parameter outside its enum", request: "GET /repos/acme/widgets/pulls?state=merged", want: "state"},
		{name: "missing field", request: issues, body: `{"body": "x"}`, want: "title"},
		{name: "misspelt field", request: issues, body: `{"title": "x", "text": "x"}`, want: "text"},
		{name: "field of the wrong type", request: issues, body: `{"title": "x", "body": 1}`, want: "body"},
		{name: "unknown GraphQL field", request: graphQL, body: `{"query": "{ viewer { handle } }"}`, want: "handle"},
		{
			name: "GraphQL variable outside its enum", request: graphQL, want: "FLATTEN",
			body: `{"query": "mutation($method: PullRequestMergeMethod) { enablePullRequestAutoMerge(input: {pullRequestId: 1, mergeMethod: $method}) { clientMutationId } }", "variables": {"method": "FLATTEN"}}`,
		},
		{name: "reply lacks a field", request: releases, corrupt: replace(`"tag_name"`, `"tag"`), want: "tag_name"},
		{name: "reply has the wrong type", request: releases, corrupt: replace(`"draft":false`, `"draft":"no"`), want: "draft"},
		{name: "reply's user lacks a field", request: releases, corrupt: replace(`"login"`, `"handle"`), want: "login"},
		{name: "wrong status", request: issues, body: `{"title": "x"}`, corrupt: func(x *ghfake.Exchange) { x.Status = 200 }, want: "status"},
		{name: "refusal without a message", request: "GET /repos/acme/none/tags", corrupt: replace(`"message"`, `"error"`), want: "no message"},
		{name: "route that GitHub lacks", request: releases, corrupt: func(x *ghfake.Exchange) { x.Route += "/all" }, want: "GitHub has no"},
		{name: "GraphQL reply lacks a field", request: graphQL, body: viewer, corrupt: replace(`"login"`, `"handle"`), want: "login"},
		{name: "GraphQL reply has the wrong type", request: graphQL, body: viewer, corrupt: replace(`41898282`, `"1"`), want: "no Int"},
		{name: "GraphQL list item lacks a field", request: graphQL, body: tags, corrupt: replace(`"oid"`, `"sha"`), want: "oid"},
		{name: "GraphQL reply has another type's field", request: graphQL, body: tags, corrupt: replace(`"Commit"`, `"Tag"`), want: "3 fields where 2"},
		{name: "GraphQL reply has text for a flag", request: graphQL, body: tags, corrupt: replace(`false`, `"no"`), want: "no Boolean"},
	} {
		t.Run(c.name, func(t *testing.T) {
			method, path, _ := strings.Cut(c.request, " ")
			req, _ := http.NewRequest(method, gh.APIURL+path, strings.NewReader(c.body))
			req.Header.Set("Authorization", "Bearer "+token)
			req.Header.Set("Content-Type", "application/json")
			resp, err := http.DefaultClient.Do(req)
			if err != nil {
				t.Fatal(err)
			}
			resp.Body.Close()

			x := <-exchanges
			if c.corrupt != nil {
				if err := checker.Check(x); err != nil {
					t.Fatalf("before it was corrupted: %v", err)
				}
				c.corrupt(&x)
			}
			if err := checker.Check(x); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want a complaint about %q", err, c.want)
			}
		})
	}
}
