package ghclient_test

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"testing"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/ghfake"
)

// callEach calls every method of a client with made-up arguments, so that no new one goes untested.
func (s *scene) callEach(client *ghclient.Client, inspect func(t *testing.T, err error), except ...string) {
	samples := []any{s.t.Context(), widgets, s.gh.APIURL, []string{"x", "y"}, int64(noLimit)}
	for method, call := range reflect.ValueOf(client).Methods() {
		if slices.Contains(except, method.Name) {
			continue
		}
		s.t.Run(method.Name, func(t *testing.T) {
			var args []reflect.Value
			for kind := range call.Type().Ins() {
				arg := reflect.Zero(kind)
				for _, sample := range samples {
					if reflect.TypeOf(sample).AssignableTo(kind) {
						arg = reflect.ValueOf(sample)
					}
				}
				args = append(args, arg)
			}
			run := call.Call
			if call.Type().IsVariadic() {
				run = call.CallSlice
			}
			results := run(args)
			err, _ := results[len(results)-1].Interface().(error)
			inspect(t, err)
		})
	}
}

func TestEveryCallReportsARefusal(t *testing.T) {
	s := newScene(t)
	s.gh.Inject(ghfake.Fault{Effect: ghfake.Crash})
	client := s.connect(ghclient.Options{AppID: "1", AppKey: s.gh.CreateApp("regen", ghfake.ReadOnly).Key, Repo: widgets})
	s.callEach(client, func(t *testing.T, err error) { fails(t, err, nil, "HTTP 400") })
}

func TestNoCallTakesNothingForAnAnswer(t *testing.T) {
	s := newScene(t)
	app := s.gh.CreateApp("regen", ghfake.ReadWrite)
	app.Install("acme")
	withToken := s.connect(ghclient.Options{AppID: app.ID, AppKey: app.Key, Repo: widgets})
	must(withToken.Token(t.Context()))
	withoutToken := s.connect(ghclient.Options{AppID: app.ID, AppKey: app.Key, InstallationID: 1})
	isBadReply := func(t *testing.T, err error) { fails(t, err, nil, "not what GitHub's API sends, in 5 attempts") }

	faults := []ghfake.Fault{{Status: http.StatusAccepted, Message: "{}"}}
	for _, body := range []string{
		"", " ", "null", "{}", "[null]", "[{}]", `"ok"`, `{"message": "ok"}`, `{"number": "1"}`, `[{"number": 1}]`, "<html>",
		`{"data": null}`, `{"data": {}}`, `{"data": {"viewer": null, "node": {}, "repository": {"refs": {}, "head0": {}, "head1": {}}}}`,
	} {
		faults = append(faults, ghfake.Fault{Message: body})
	}
	for _, fault := range faults {
		t.Run(fmt.Sprint(fault.Status, fault.Message), func(t *testing.T) {
			s.t, fault.Effect, fault.Times = t, ghfake.EmptyReply, ghfake.Forever
			s.gh.ClearFaults()
			s.gh.Inject(fault)
			// OpenURL's address is not GitHub's, so any content is an answer.
			except := []string{"OpenURL", "Token"}
			if len(fault.Message) > 32 {
				except = append(except, "OpenAsset", "OpenFile") // it could be the file
			}
			s.callEach(withToken, isBadReply, except...)
			isBadReply(t, errorOf(withoutToken.Token(t.Context())))
		})
	}
}

func TestBadReplyIsAskedForAgain(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	s.repo.Publish(ghfake.Release{Tag: "v1", Assets: ghfake.Files{"schema.json": "{}"}})
	injectFault := func() { s.gh.Inject(ghfake.Fault{Effect: ghfake.EmptyReply, Message: "null"}) }
	injectFault()
	asset := must(s.Releases(ctx, widgets))[0].Assets[0]
	injectFault()
	same(t, must(readAll(s.OpenAsset(ctx, widgets, asset.ID, noLimit))), "{}")
	injectFault()
	same(t, must(readAll(s.OpenFile(ctx, widgets, "main", "README.md", noLimit))), "widgets\n")
	injectFault()
	same(t, string(must(s.Blob(ctx, widgets, s.repo.Git("rev-parse", "main:README.md"), noLimit))), "widgets\n")
	same(t, len(s.waits), 4)
}

func TestReleasesEndAtGitHubsLimit(t *testing.T) {
	s := newScene(t)
	for i := range 1001 {
		// A draft needs no tag, and so no git process.
		s.repo.Publish(ghfake.Release{Tag: fmt.Sprint("v", i), Draft: true})
	}
	releases := must(s.Releases(t.Context(), widgets))
	same(t, []any{len(releases), releases[0].Tag}, []any{1000, "v1000"})
	same(t, s.gh.Requests(ghfake.API)[10].Status, http.StatusUnprocessableEntity)
}
