package ghclient_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/ghfake"
)

var passingFaults = []ghfake.Fault{
	{Effect: ghfake.Refuse, Status: 500},
	{Effect: ghfake.Refuse, Status: 503},
	{Effect: ghfake.Reset},
	{Effect: ghfake.CutOff},
	{Effect: ghfake.LoseReply},
	{Effect: ghfake.LoseReply, Status: 502},
	{Effect: ghfake.LoseReply, Status: 201, Message: "null"},
	{Effect: ghfake.EmptyReply},
	{Effect: ghfake.NodeLag},
	{Effect: ghfake.RateLimit},
	{Effect: ghfake.SecondaryRateLimit},
}

func TestEveryWriteHappensOnceWhateverTheFault(t *testing.T) {
	for _, fault := range passingFaults {
		t.Run(fmt.Sprint(fault.Effect, fault.Status), func(t *testing.T) {
			s, ctx := newScene(t), t.Context()
			injectFault := func() {
				s.gh.ClearFaults()
				fault.Times = 2 // the second hits the lookup or the next attempt
				s.gh.Inject(fault)
			}
			injectFault()
			pull := s.openPull()
			injectFault()
			comment := must(s.CreateComment(ctx, widgets, pull.Number, "Hello\n"))
			injectFault()
			issue := must(s.CreateIssue(ctx, widgets, "Broken", "Log"))
			injectFault()
			check(t, s.EnableAutoMerge(ctx, pull.NodeID, ""))

			pulls := s.repo.PullRequests()
			same(t, []int{len(pulls), len(pulls[0].Comments), len(s.repo.Issues())}, []int{1, 1, 1})
			same(t, []any{pull.Number, comment.ID, issue.Number, pulls[0].AutoMerge}, []any{1, pulls[0].Comments[0].ID, 2, "merge"})
			same(t, len(s.waits), 8)
		})
	}
}

func TestLostCommentIsToldFromOthersLikeIt(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	s.openPull()
	must(s.CreateComment(ctx, widgets, 1, "Rebased."))
	s.gh.Advance(time.Hour)
	s.repo.As("alice").Comment(1, "Rebased.")

	s.gh.Inject(ghfake.Fault{Effect: ghfake.Reset})
	must(s.CreateComment(ctx, widgets, 1, "Rebased."))
	same(t, len(s.repo.PullRequest(1).Comments), 3)

	s.gh.Inject(ghfake.Fault{Effect: ghfake.LoseReply})
	s.gh.Before(ghfake.Match{Method: http.MethodGet}, func(ghfake.Request) { s.repo.As("alice").Comment(1, "Thanks") })
	must(s.CreateComment(ctx, widgets, 1, "Done."))
	same(t, len(s.repo.PullRequest(1).Comments), 5)
}

func TestAnotherRunsPullRequestIsNotTakenForOurs(t *testing.T) {
	s := newScene(t)
	s.gh.Inject(ghfake.Fault{Effect: ghfake.Reset})
	s.gh.Before(ghfake.Match{}, func(ghfake.Request) {
		s.repo.As(actions.Login).OpenPullRequest(ghfake.NewPullRequest{Title: "Update", Body: "Other details", Head: "topic"})
	})
	fails(t, errorOf(s.CreatePullRequest(t.Context(), widgets, s.topic())), ghclient.ErrAlreadyExists)
}

func TestRetriesBackOffAndEnd(t *testing.T) {
	s := newScene(t)
	s.gh.Inject(ghfake.Fault{Times: ghfake.Forever})
	err := errorOf(s.Repository(t.Context(), widgets))
	fails(t, err, nil, "GET "+s.gh.APIURL+"/repos/acme/widgets: Bad Gateway, in 5 attempts (HTTP 502)")
	same(t, s.waits, []time.Duration{time.Second, 2 * time.Second, 4 * time.Second, 8 * time.Second})

	s.gh.ClearFaults()
	writes := s.gh.Inject(ghfake.Fault{Match: ghfake.Match{Kind: ghfake.Write}, Times: ghfake.Forever})
	fails(t, errorOf(s.CreateIssue(t.Context(), widgets, "Broken", "")), nil, "in 5 attempts")
	same(t, writes.Hits(), 5)
}

func TestRefusalIsNotRetried(t *testing.T) {
	s := newScene(t)
	crash := s.gh.Inject(ghfake.Fault{Effect: ghfake.Crash})
	fails(t, errorOf(s.CreateIssue(t.Context(), widgets, "Broken", "")), nil, "HTTP 400")
	same(t, crash.Hits(), 1)
}

func TestRateLimitWaits(t *testing.T) {
	for name, c := range map[string]struct {
		fault  ghfake.Fault
		waits  []time.Duration
		reason string
		fails  bool
	}{
		"until the reset, by the server's clock": {
			fault: ghfake.Fault{Effect: ghfake.RateLimit, Wait: 90 * time.Second},
			waits: []time.Duration{91 * time.Second}, reason: "GitHub's rate limit",
		},
		"retry-after": {
			fault: ghfake.Fault{Effect: ghfake.SecondaryRateLimit, Status: 429, Wait: 7 * time.Second},
			waits: []time.Duration{7 * time.Second}, reason: "GitHub's secondary rate limit",
		},
		"a minute and doubling": {
			fault: ghfake.Fault{Effect: ghfake.SecondaryRateLimit, Times: 3},
			waits: []time.Duration{time.Minute, 2 * time.Minute, 4 * time.Minute}, reason: "GitHub's secondary rate limit",
		},
		"too long at once": {fault: ghfake.Fault{Effect: ghfake.RateLimit, Wait: time.Hour}, fails: true},
		"too long in all": {
			fault: ghfake.Fault{Effect: ghfake.SecondaryRateLimit, Wait: 6 * time.Minute, Times: ghfake.Forever},
			waits: []time.Duration{6 * time.Minute, 6 * time.Minute}, reason: "GitHub's secondary rate limit", fails: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.gh.Inject(c.fault)
			_, err := s.Repository(t.Context(), widgets)
			if c.fails {
				fails(t, err, ghclient.ErrRateLimited, "Try again in")
				same(t, errors.Is(err, ghclient.ErrForbidden), false)
			} else {
				check(t, err)
			}
			same(t, s.waits, c.waits)
			for _, reason := range s.reasons {
				same(t, reason, c.reason)
			}
		})
	}
}

func TestLastRequestOfTheHourDoesNotFailTheNext(t *testing.T) {
	s := newScene(t)
	api := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(time.Minute).Unix()))
		fmt.Fprint(w, `{"name": "widgets"}`)
	})
	client := s.connect(ghclient.Options{APIURL: api})
	for range 2 {
		check(t, errorOf(client.Repository(t.Context(), widgets)))
	}
}

func TestInstallationsWaitTogether(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	app := s.gh.CreateApp("regen", ghfake.ReadWrite)
	app.Install("acme")
	app.Install("other")
	asleep, wake := make(chan bool, 2), make(chan bool)
	installed := must(s.connect(ghclient.Options{AppID: app.ID, AppKey: app.Key, Sleep: func(context.Context, time.Duration) error {
		asleep <- true
		<-wake
		return nil
	}}).Installations(ctx))

	s.gh.Inject(ghfake.Fault{Match: ghfake.Match{Path: "/repos/"}, Effect: ghfake.SecondaryRateLimit})
	var group sync.WaitGroup
	for _, installation := range installed {
		group.Go(func() {
			must(installation.Client.Repository(ctx, widgets))
			asleep <- false
		})
		if !<-asleep {
			t.Errorf("%s went ahead during the wait", installation.Account)
		}
	}
	close(wake)
	group.Wait()
	same(t, s.waits, []time.Duration{time.Minute})
}

func TestStalledConnectionTimesOut(t *testing.T) {
	s := newScene(t)
	s.gh.Inject(ghfake.Fault{Effect: ghfake.Stall, Times: ghfake.Forever})
	client := s.connect(ghclient.Options{Timeout: 20 * time.Millisecond})
	fails(t, errorOf(client.Repository(t.Context(), widgets)), nil, "stalled for 20ms, in 5 attempts")
}

func TestCancelEndsARealWait(t *testing.T) {
	for _, effect := range []ghfake.Effect{ghfake.SecondaryRateLimit, ghfake.Refuse} {
		s := newScene(t)
		ctx, cancel := context.WithCancel(t.Context())
		s.gh.Inject(ghfake.Fault{Effect: effect})
		client := must(ghclient.New(ghclient.Options{APIURL: s.gh.APIURL, OnWait: func(string, time.Duration) { cancel() }}))
		fails(t, errorOf(client.Repository(ctx, widgets)), context.Canceled)
		cancel()
	}
}
