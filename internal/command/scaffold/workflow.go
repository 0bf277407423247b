package scaffold

import (
	_ "embed"
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

const workflowsFolder = ".github/workflows"

//go:embed workflow.yml.tmpl
var upgradeTemplate string

//go:embed review.yml.tmpl
var reviewTemplate string

// workflow is all that differs from one repository's workflow to another's.
type workflow struct {
	// Review is the workflow that reviews pull requests, which takes only Dir. The other one opens them.
	Review bool
	// Dir is the project's folder, "." for the top.
	Dir string
	// Minute spreads the scheduled runs of many repositories over the hour.
	Minute uint32
	// TwoJobs keeps the upstream's code away from the token that can write.
	TwoJobs bool
	// OnPush also starts the workflow when someone pushes to an upgrade's branch.
	OnPush bool
	App    bool
	Tools  tools
	// Secrets are variables for the plan, each from the secret of its name.
	Secrets []string
}

func minuteFor(name string) uint32 { return 1 + crc32.ChecksumIEEE([]byte(name))%59 }

// Name is also what keeps the concurrency groups of several projects apart.
func (w workflow) Name() string {
	name := "sdkregen"
	if w.Review {
		name += " review"
	}
	if w.Dir == "." {
		return name
	}
	return name + " (" + w.Dir + ")"
}

var notInFileName = regexp.MustCompile(`[^\pL\pN_]+`)

// Slug names the workflow's file and its cache.
func (w workflow) Slug() string {
	return strings.Trim(notInFileName.ReplaceAllString(w.Name(), "-"), "-")
}

// workflowCache is a folder that the plan keeps from one upgrade to the next, and the variable that names it.
type workflowCache struct{ Name, Variable string }

// Caches leaves out the schemas of a private registry, because any pull request can read a cache of the default branch.
func (w workflow) Caches() (caches []workflowCache) {
	if w.Tools.GoCache {
		caches = append(caches, workflowCache{w.Slug() + "-go-build", "GOCACHE"})
	}
	if w.Tools.SchemaCache && len(w.Secrets) == 0 {
		caches = append(caches, workflowCache{w.Slug() + "-schemas", "SDKREGEN_CACHE_DIR"})
	}
	return caches
}

func (w workflow) path() string { return workflowsFolder + "/" + w.Slug() + ".yml" }

func (w workflow) render() (string, error) {
	for _, dir := range append([]string{w.Dir}, w.Tools.Mise...) {
		if strings.Contains(dir, "${{") {
			return "", fault.Input("a workflow would read the folder name %q as an expression", dir).Hint("rename the folder")
		}
	}
	source := upgradeTemplate
	if w.Review {
		source = reviewTemplate
	}
	parsed, err := template.New("workflow").Delims("<<", ">>").
		Funcs(template.FuncMap{"quote": quote, "upper": strings.ToUpper}).Parse(source)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = parsed.Execute(&text, w)
	return text.String(), err
}

var plainScalar = regexp.MustCompile(`^([A-Za-z][\w./(){}-]*( \([\w./-]+\))?|\d+\.\d+\.\d[\w.+-]*)$`)

// quote returns text as a YAML string, in quotes unless it is sure to need none.
func quote(text string) string {
	keywords := []string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}
	if plainScalar.MatchString(text) && !slices.Contains(keywords, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}
