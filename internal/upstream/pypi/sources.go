package pypi

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// PublicURL is where pip and uv look when nothing names another index.
const PublicURL = "https://pypi.org/simple"

// MaxIndexes bounds the indexes that a project names.
const MaxIndexes = 100

// Index is a simple index as a file or a variable names it.
type Index struct {
	// Name is what uv or Poetry calls it, and selects the variables with its credentials. It may be "".
	Name string
	// URL may hold a password and ${VARIABLES}, so it is never shown.
	URL string
}

// Installer is the tool whose rules decide between indexes.
type Installer string

// The installers. With none, uv's settings come before pip's.
const (
	Pip    Installer = "pip"
	UV     Installer = "uv"
	Poetry Installer = "poetry"
)

// Sources is what a project's own files say about where one package comes from. The zero value
// leaves all to the user's settings.
type Sources struct {
	Installer Installer
	// Only is the package's own index, from a lock file or the package's declaration.
	Only *Index
	// Default replaces PyPI, and Extra are searched beside it.
	Default *Index
	Extra   []Index
	// Named are all the indexes that the project defines. They give Only its credentials.
	Named []Index
	// NoIndex is pip's --no-index.
	NoIndex bool
}

// Search is the indexes in which a package is looked for, in order.
type Search struct {
	indexes []Index
	// merge takes the releases of all indexes, as pip does. uv stops at the first that has the project.
	merge bool
	// err is why no index may be asked. It shows only once a package has to be looked up.
	err error
}

// Key is equal for searches that ask the same indexes.
func (s Search) Key() string {
	addresses := make([]string, len(s.indexes))
	for i, index := range s.indexes {
		addresses[i] = index.address()
	}
	return strings.Join(addresses, " ")
}

// Search lays a project's sources and the user's settings over each other as the installer would.
func (c *Client) Search(sources Sources) Search {
	user, err := c.settings()
	if err != nil || sources.NoIndex {
		return Search{err: cmp.Or[error](err, fault.Input("the project installs it with --no-index"))}
	}
	if max(len(sources.Extra), len(sources.Named)) > MaxIndexes {
		return Search{err: fault.Input("the project names more than %d indexes", MaxIndexes).Hint("keep those that it installs from")}
	}
	variables, files := []toolSettings{user.uvVariables, user.pipVariables}, []toolSettings{user.uvFiles, user.pipFiles}
	project := []toolSettings{{defaultIndex: sources.Default, extra: sources.Extra}}
	layers := slices.Concat(variables, project, files)
	switch sources.Installer {
	case Pip:
		slices.Reverse(variables)
		slices.Reverse(files)
		layers = slices.Concat(project, variables, files)
	case Poetry:
		layers = slices.Concat(project, variables, files)
	}

	var main *Index
	var extra []Index
	for _, layer := range layers {
		main, extra = cmp.Or(main, layer.defaultIndex), append(extra, layer.extra...)
	}
	search := Search{merge: sources.Installer == Pip, indexes: slices.Concat(extra, []Index{*cmp.Or(main, &Index{URL: PublicURL})})}
	known := slices.Concat(search.indexes, sources.Named, user.all())
	switch {
	case sources.Only == nil:
	case sources.Only.address() == PublicURL:
		// A lock says PyPI where its project named no index, so the user's mirror of PyPI applies.
		mirror := cmp.Or(user.uvVariables.defaultIndex, user.pipVariables.defaultIndex, user.uvFiles.defaultIndex, user.pipFiles.defaultIndex)
		search.indexes = []Index{*cmp.Or(mirror, sources.Only)}
	default:
		search.indexes = []Index{*sources.Only}
	}
	for i, index := range search.indexes {
		search.indexes[i] = c.withKnownCredentials(index, known)
	}
	return search
}

// withKnownCredentials completes an address from the places that name the same index, since a lock records no credentials.
func (c *Client) withKnownCredentials(index Index, known []Index) Index {
	for _, other := range known {
		if c.expand(other).address() != c.expand(index).address() {
			continue
		}
		index.Name = cmp.Or(index.Name, other.Name)
		if !userInfo.MatchString(index.URL) && userInfo.MatchString(c.expand(other).URL) {
			index.URL = other.URL
		}
	}
	return index
}

// SearchWithin is Search for sources that anyone may have written. Each index must be one that
// the trusted sources or the user's settings lead to, and gets its name and credentials from there.
func (c *Client) SearchWithin(sources Sources, trusted []Sources) Search {
	user, _ := c.settings() // Search reports an error
	var allowed []Index
	for _, from := range trusted {
		allowed = slices.Concat(allowed, c.Search(from).indexes, from.Named)
	}
	allowed = append(allowed, user.all()...)

	sources.Named = nil
	search := c.Search(sources)
	for i, index := range search.indexes {
		// The untrusted address is not expanded, or the answer would tell what a variable holds.
		at := slices.IndexFunc(allowed, func(other Index) bool {
			return other.address() == index.address() || c.expand(other).address() == index.address()
		})
		if at < 0 {
			return Search{err: fault.Input("it comes from an index that the base branch does not use").
				Hint("add the index to the base branch first, in a pull request that moves no SDK")}
		}
		search.indexes[i] = c.withKnownCredentials(allowed[at], allowed)
	}
	return search
}

var (
	userInfo = regexp.MustCompile(`^(\w+://)[^/]*@`)
	// variable is the one form that pip expands in a requirements file.
	variable = regexp.MustCompile(`\$\{[A-Z0-9_]+\}`)
)

// address is the URL without credentials and without a final slash.
func (i Index) address() string {
	return strings.TrimRight(userInfo.ReplaceAllString(strings.TrimSpace(i.URL), "$1"), "/")
}

func (c *Client) expand(index Index) Index {
	index.URL = variable.ReplaceAllStringFunc(index.URL, func(reference string) string {
		return cmp.Or(c.getenv(reference[len("${"):len(reference)-len("}")]), reference)
	})
	return index
}

// host names an index in messages. Some services put a token into the path, so that is left out.
func (i Index) host() string {
	address, err := url.Parse(i.address())
	if err != nil || address.Host == "" || variable.MatchString(address.Host) {
		return "the index"
	}
	return address.Host
}
