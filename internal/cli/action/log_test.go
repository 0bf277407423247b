package action_test

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/cli/action"
)

func TestLog(t *testing.T) {
	var out strings.Builder
	log := action.NewLog(&out)
	log.Mask("first-line-of-a-key\r\nsecond-line-of-it\n")
	log.Infof("notes:\n  ::error::quoted ##[error]too")
	build, plugin := log.Output("make\n::error::title"), log.Output("plugin")
	fmt.Fprint(build, "100% with first-line")
	fmt.Fprint(build, "-of-a-key\n::warning::quoted\n")
	log.Mask("a-token-made-meanwhile")
	fmt.Fprint(build, "again\n")
	fmt.Fprint(plugin, "unfinished")
	check(t, plugin.Close())
	check(t, build.Close())
	log.Warnf("50%% of %s", "second-line-of-it")
	log.Error("failed\n  hint: retry")

	got := strings.ReplaceAll(out.String(), "\r\n", "\n")
	for i, stop := range regexp.MustCompile(`::stop-commands::(\w{20,})`).FindAllStringSubmatch(got, -1) {
		got = strings.ReplaceAll(got, stop[1], fmt.Sprint("resume", i))
	}
	const want = `::add-mask::first-line-of-a-key
::add-mask::second-line-of-it
notes:
  : :error::quoted ## [error]too
::group::make%0A: :error::title
::stop-commands::resume0
100% with ***
: :warning::quoted
::resume0::
::endgroup::
::add-mask::a-token-made-meanwhile
::group::make%0A: :error::title
::stop-commands::resume1
again
::resume1::
::endgroup::
::group::plugin
::stop-commands::resume2
unfinished
::resume2::
::endgroup::
::warning title=sdkregen::50%25 of ***
::error title=sdkregen::failed%0A  hint: retry
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAClosedLogStopsNoProgram(t *testing.T) {
	reader, writer := io.Pipe()
	check(t, reader.Close())
	log := action.NewLog(writer)
	log.Warnf("unheard")
	section := log.Output("make")
	_, err := fmt.Fprintln(section, "unheard")
	check(t, err)
	check(t, section.Close())
}
