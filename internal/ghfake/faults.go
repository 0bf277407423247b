package ghfake

import (
	"cmp"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

// Effect is what a fault does to a request.
type Effect string

// The effects. Only LoseReply and CutOff carry the request out.
const (
	// Refuse answers with the fault's Status (default 502) and Message.
	Refuse Effect = "refuse"
	// Reset breaks the connection.
	Reset Effect = "reset"
	// Stall never answers.
	Stall Effect = "stall"
	// LoseReply carries the request out. It then breaks the connection, or answers with the
	// fault's Status if that is set. With a Status of 2xx, the fault's Message is the whole body.
	LoseReply Effect = "lose-reply"
	// CutOff carries the request out and sends half of the reply's body.
	CutOff Effect = "cut-off"
	// RateLimit answers that no requests remain until the fault's Wait has passed.
	RateLimit Effect = "rate-limit"
	// SecondaryRateLimit answers with the fault's Wait as Retry-After, or with no header if that is 0.
	SecondaryRateLimit Effect = "secondary-rate-limit"
	// NodeLag answers 422 "Could not resolve to a node", as just after a pull request was created.
	NodeLag Effect = "node-lag"
	// Crash refuses this and every later matching request with a status that nobody retries.
	// The server sees what it would if the client had been killed.
	Crash Effect = "crash"
	// EmptyReply answers 200 with the fault's Message as the whole body, as a broken proxy does.
	// It matches API requests, unless the fault names a Kind.
	EmptyReply Effect = "empty-reply"
	// RejectPush rejects a push with the fault's Message as the reason.
	RejectPush Effect = "reject-push"
	// PushTimeout and PushCommitRefs are two rejections of a push that pass on another try.
	PushTimeout    Effect = "push-timeout"
	PushCommitRefs Effect = "push-commit-refs"
)

var pushRejections = map[Effect]rejection{
	RejectPush:     {reason: "pre-receive hook declined"},
	PushTimeout:    {reason: "Unable to determine if workflow can be created or updated due to timeout; `workflows` scope may be required."},
	PushCommitRefs: {reason: "failure", message: "fatal error in commit_refs"},
}

func (e Effect) reachesServer() bool { return e == LoseReply || e == CutOff }

// Forever is a [Fault]'s Times for all requests from the Nth on.
const Forever = -1

// Fault makes some requests go wrong.
type Fault struct {
	// Match is embedded so that a script can write a fault as one flat JSON object.
	Match
	// Nth is the first matching request that gets the fault, counted from 1 since the fault was injected. Default: 1.
	Nth int
	// Times is the number of matching requests in a row that get it. Default: 1.
	Times   int
	Effect  Effect
	Status  int
	Message string
	Wait    time.Duration
}

// Trigger is a fault or a hook that has been set.
type Trigger struct {
	fault Fault
	hook  func(Request)
	seen  int
	hits  atomic.Int64
}

// Hits returns how often the trigger has fired. A sweep over Nth is done when that is 0.
func (t *Trigger) Hits() int { return int(t.hits.Load()) }

// Inject sets a fault.
func (s *Server) Inject(f Fault) *Trigger {
	f.Effect = cmp.Or(f.Effect, Refuse)
	switch f.Effect {
	case Crash:
		f.Times = Forever
	case EmptyReply:
		f.Kind, f.Status = cmp.Or(f.Kind, API), cmp.Or(f.Status, http.StatusOK)
	case RejectPush, PushTimeout, PushCommitRefs:
		f.Kind = GitPush
	}
	return s.addTrigger(&Trigger{fault: f})
}

// Before runs hook once, before the next matching request is looked at. The hook may use the
// server in any way, so it can stage a race.
func (s *Server) Before(m Match, hook func(Request)) *Trigger {
	return s.addTrigger(&Trigger{fault: Fault{Match: m}, hook: hook})
}

// ClearFaults removes all faults and hooks.
func (s *Server) ClearFaults() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.triggers = nil
}

func (s *Server) addTrigger(t *Trigger) *Trigger {
	t.fault.Nth, t.fault.Times = cmp.Or(t.fault.Nth, 1), cmp.Or(t.fault.Times, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.triggers = append(s.triggers, t)
	return t
}

// trigger runs the hooks that are due, and returns the first fault that is.
func (s *Server) trigger(r Request) (fault *Fault) {
	var hooks []func(Request)
	s.mu.Lock()
	for _, t := range s.triggers {
		if !t.fault.matches(r) {
			continue
		}
		t.seen++
		if t.seen < t.fault.Nth || (t.fault.Times != Forever && t.seen >= t.fault.Nth+t.fault.Times) {
			continue
		}
		t.hits.Add(1)
		if t.hook != nil {
			hooks = append(hooks, t.hook)
		} else {
			fault = cmp.Or(fault, &t.fault)
		}
	}
	s.mu.Unlock()
	for _, hook := range hooks {
		hook(r)
	}
	return fault
}

// applyFault replaces the reply with the fault's, and reports whether the fault has one.
func (c *call) applyFault(f *Fault) bool {
	if why, ok := pushRejections[f.Effect]; ok {
		why.reason = cmp.Or(f.Message, why.reason)
		c.server.report(c.rejectPush(parsePush(c.payload), why))
		return true
	}
	var status int
	var message string
	switch {
	case f.Status/100 == 2:
		c.status = f.Status
		c.header.Del("Link")
		c.server.report(c.bytes("application/json; charset=utf-8", []byte(f.Message)))
		return true
	case f.Effect == Refuse, f.Effect == LoseReply && f.Status != 0:
		status = http.StatusBadGateway
	case f.Effect == Crash:
		status, message = http.StatusBadRequest, "The client has crashed"
	case f.Effect == NodeLag:
		status, message = http.StatusUnprocessableEntity, "Could not resolve to a node with the global id of 'PR_1'."
	case f.Effect == RateLimit:
		status, message = http.StatusForbidden, "API rate limit exceeded."
		c.header.Set("X-RateLimit-Remaining", "0")
		c.header.Set("X-RateLimit-Reset", strconv.FormatInt(c.server.Now().Add(f.Wait).Unix(), 10))
		if c.req.URL.Path == "/graphql" {
			c.server.report(c.graphQLError("RATE_LIMITED", message))
			return true
		}
	case f.Effect == SecondaryRateLimit:
		status, message = http.StatusForbidden, "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
		if f.Wait > 0 {
			c.header.Set("Retry-After", strconv.Itoa(int(f.Wait.Seconds())))
		}
	default:
		return false
	}
	status = cmp.Or(f.Status, status)
	c.refuse(refuse(status, "%s", cmp.Or(f.Message, message, http.StatusText(status))))
	return true
}

func (c *call) breakConnection(f *Fault, w http.ResponseWriter) {
	control := http.NewResponseController(w)
	switch {
	case f.Effect == Stall:
		<-c.req.Context().Done()
	case f.Effect == CutOff && c.reply.Len() > 0:
		c.send(w, c.reply.Len()/2)
		_ = control.Flush()
	default:
		if conn, _, err := control.Hijack(); err == nil {
			// Go and curl silently resend a request when a kept connection dies before its first header.
			_, _ = conn.Write([]byte("HTTP/1.1 200 OK\r\nContent-Length: 1\r\n"))
			conn.Close()
			return
		}
	}
	panic(http.ErrAbortHandler)
}
