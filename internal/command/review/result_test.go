package review

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/summarize"
)

func sdkWith(folder string, files int, bump summarize.Bump) prbody.ReviewedSDK {
	report := &summarize.Report{Bump: bump}
	for i := range files {
		report.Files = append(report.Files, summarize.File{Path: fmt.Sprintf("cloud/file_%d.py", i), Added: 1, Cause: summarize.CauseDocs})
	}
	return prbody.ReviewedSDK{Folder: folder, Report: report, Title: folder}
}

func TestSDKsShareTheComment(t *testing.T) {
	result := &Result{Head: strings.Repeat("a", 40), SDKs: []prbody.ReviewedSDK{
		sdkWith("sdks/large", 5000, summarize.BumpPatch), sdkWith("sdks/small", 30, summarize.BumpMajor),
	}}
	body := result.Markdown(commentLimit, "See the log.")
	if len(body) > commentLimit || len(body) < commentLimit-200 {
		t.Errorf("the comment has %d bytes, want nearly %d", len(body), commentLimit)
	}
	if got := strings.Count(body, "- sdks/small/"); got != 30 {
		t.Errorf("the small SDK lists %d of its 30 files", got)
	}
	if got := strings.Count(body, "See the log."); got != 1 {
		t.Errorf("%d sections say what was left out, want 1", got)
	}
}

func TestAnyNumberOfSDKsFits(t *testing.T) {
	result := &Result{Head: strings.Repeat("a", 40)}
	for i := range 400 {
		result.SDKs = append(result.SDKs, sdkWith(fmt.Sprint("sdks/p", i), 3, summarize.BumpPatch))
		result.Unseen = append(result.Unseen, Unseen{Name: fmt.Sprint("pulumi-u", i), Reason: "It was not found."})
		result.Summaries = append(result.Summaries, fmt.Sprint("Adds pulumi-n", i))
	}
	if body := result.Markdown(5000, ""); len(body) > 5000 || !strings.HasPrefix(body, "**Not checked") || !strings.Contains(body, "**In all SDKs: ") {
		t.Errorf("%d bytes that open with %.40q", len(body), body)
	}
}
