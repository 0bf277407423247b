package pypi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/net/html"
)

// acceptedForms prefers JSON, as pip does.
const acceptedForms = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.01"

const (
	// maxFiles bounds one project's page.
	maxFiles = 50_000
	// maxValuesPerFile is twice what PyPI sends.
	maxValuesPerFile = 20
)

// errTooManyFiles is not tried again, as the next reply would be the same.
var errTooManyFiles = backoff.Permanent(fmt.Errorf("the page lists more than %d files", maxFiles))

// file is one wheel or source distribution on a project's page.
type file struct {
	name string
	url  *url.URL
	// hashes maps an algorithm to the digest in hexadecimal.
	hashes map[string]string
	yanked bool
	// metadataHashes is nil unless the index serves the file's metadata on its own (PEP 658).
	metadataHashes map[string]string
	from           *endpoint
}

// parsePage reads either form of a project's page. Links are relative to address.
func parsePage(page []byte, contentType string, address *url.URL) ([]file, error) {
	if !strings.Contains(contentType, "json") {
		return parseHTMLPage(page, address)
	}
	// The decoder needs memory for each value, before the files can be counted.
	if bytes.Count(page, []byte(",")) > maxFiles*maxValuesPerFile {
		return nil, errTooManyFiles
	}
	return parseJSONPage(page, address)
}

func parseJSONPage(page []byte, address *url.URL) ([]file, error) {
	var project struct {
		Meta struct {
			APIVersion string `json:"api-version"`
		}
		Files []struct {
			Filename, URL string
			Hashes        map[string]string
			// Each of these is a boolean, or has more to say.
			Yanked       any
			CoreMetadata any `json:"core-metadata"`
			OldMetadata  any `json:"dist-info-metadata"`
		}
	}
	if err := json.Unmarshal(page, &project); err != nil || project.Files == nil {
		return nil, errors.New("the reply is not a list of files")
	}
	if major, _, _ := strings.Cut(project.Meta.APIVersion, "."); major != "" && major != "1" {
		return nil, errors.New("the index speaks a newer version of the simple API")
	}
	if len(project.Files) > maxFiles {
		return nil, errTooManyFiles
	}
	var files []file
	for _, entry := range project.Files {
		link, err := address.Parse(entry.URL)
		if err != nil {
			continue
		}
		found := file{name: entry.Filename, url: link, hashes: entry.Hashes, yanked: entry.Yanked != nil && entry.Yanked != false}
		for _, metadata := range []any{entry.OldMetadata, entry.CoreMetadata} {
			if hashes, ok := metadata.(map[string]any); ok || metadata == true {
				digest, _ := hashes["sha256"].(string)
				found.metadataHashes = map[string]string{"sha256": digest}
			}
		}
		files = append(files, found)
	}
	return files, nil
}

func parseHTMLPage(page []byte, address *url.URL) ([]file, error) {
	var files []file
	isHTML := false
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if token.Type != html.StartTagToken && token.Type != html.SelfClosingTagToken {
			continue
		}
		isHTML = true
		attributes := map[string]string{}
		for _, attribute := range token.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		link, err := address.Parse(attributes["href"])
		switch {
		case err != nil:
		case token.Data == "a" && len(files) == maxFiles:
			return nil, errTooManyFiles
		case token.Data == "base":
			address = link
		case token.Data == "a":
			found := file{name: path.Base(link.Path), url: link, hashes: hashIn(link.Fragment)}
			_, found.yanked = attributes["data-yanked"]
			if metadata := cmp.Or(attributes["data-core-metadata"], attributes["data-dist-info-metadata"]); metadata != "" && metadata != "false" {
				found.metadataHashes = hashIn(metadata)
			}
			files = append(files, found)
		}
	}
	if !isHTML {
		return nil, errors.New("the reply is not a list of files")
	}
	return files, nil
}

// hashIn reads ALGORITHM=DIGEST.
func hashIn(text string) map[string]string {
	algorithm, digest, _ := strings.Cut(text, "=")
	return map[string]string{algorithm: digest}
}
