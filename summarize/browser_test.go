package summarize_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

// browser is one tab of a headless Chromium. Its clicks and keys are real input events.
type browser struct {
	ctx context.Context
	// faults are the page's errors, and its requests for anything but itself.
	mutex  sync.Mutex
	faults []string
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU, chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-smooth-scrolling", true),
		// Back then loads the page anew, which is when a browser restores form fields.
		chromedp.Flag("disable-back-forward-cache", true))
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	b := &browser{}
	b.ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Listen(b.ctx, b.noteFault); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *browser) noteFault(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		b.faults = append(b.faults, fmt.Sprintf("%s: %+v", event.ExceptionDetails.Text, event.ExceptionDetails.Exception))
	case *log.EventEntryAdded:
		b.faults = append(b.faults, event.Entry.Text)
	case *network.EventRequestWillBeSent:
		if !strings.HasSuffix(event.Request.URL, "/report.html") {
			b.faults = append(b.faults, "a request for "+event.Request.URL)
		}
	}
}

func (b *browser) do(t *testing.T, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// open shows a page on a desktop's screen, and at the test's end checks that it had no fault.
func (b *browser) open(t *testing.T, page []byte, fragment string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, page, 0o600); err != nil {
		t.Fatal(err)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	b.do(t, chromedp.EmulateViewport(1280, 800), chromedp.Navigate(address.String()+fragment))
	t.Cleanup(func() {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		for _, fault := range b.faults {
			t.Error(fault)
		}
		b.faults = nil
	})
}

// eval returns a JavaScript expression's value as a string. In it, $ and $$ select one element and all.
func (b *browser) eval(expression string) (string, error) {
	const helpers = "const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)].filter(e => e.checkVisibility());"
	return chromedp.Run(b.ctx, chromedp.Evaluate[string]("(() => {"+helpers+"return String("+expression+")})()"))
}

func (b *browser) run(t *testing.T, expression string) string {
	t.Helper()
	value, err := b.eval(expression)
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// expect waits for an expression to have a value. It may fail meanwhile, as it does while a page loads.
func (b *browser) expect(t *testing.T, expression, want string) {
	t.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for got, err := b.eval(expression); err != nil || got != want; got, err = b.eval(expression) {
		if time.Now().After(deadline) {
			t.Fatalf("%s is %q (%v), want %q", expression, got, err, want)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// expectTexts waits for the visible elements that match a selector to have these texts, joined by "|".
func (b *browser) expectTexts(t *testing.T, selector, want string) {
	t.Helper()
	b.expect(t, "$$(`"+selector+"`).map(e => e.textContent).join('|')", want)
}

// expectInSight waits for an element to be on the screen, with nothing over its top.
func (b *browser) expectInSight(t *testing.T, element string) {
	t.Helper()
	b.expect(t, "(e => (box => e.contains(document.elementFromPoint(box.left + box.width / 2, box.top + 3)))(e.getClientRects()[0]))("+element+")", "true")
}

// click clicks the first visible element that matches a selector, with the mouse.
func (b *browser) click(t *testing.T, selector string) {
	t.Helper()
	element := "$$(`" + selector + "`)[0]"
	b.expect(t, element+" !== undefined", "true")
	b.run(t, element+".scrollIntoView({block: 'center'})")
	var x, y float64
	if _, err := fmt.Sscan(b.run(t, "(box => `${box.left + box.width / 2} ${box.top + box.height / 2}`)("+element+".getClientRects()[0])"), &x, &y); err != nil {
		t.Fatal(err)
	}
	b.do(t, chromedp.MouseClickXY(x, y))
}

// search types over the text in the page's search box.
func (b *browser) search(t *testing.T, text string) {
	t.Helper()
	b.run(t, "($('#search').focus(), $('#search').select())")
	b.do(t, chromedp.KeyEvent(text))
}
