package plugin

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

const (
	downloadTime    = 30 * time.Minute
	offlineVariable = "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION"
)

// download installs the plugin in dir from the first location that has it.
func (c Cache) download(ctx context.Context, spec Spec, dir string) error {
	byHand := fmt.Sprintf("pulumi plugin install resource %s %s", spec.Name, spec.Version)
	if forbidden, _ := strconv.ParseBool(c.Getenv(offlineVariable)); forbidden {
		return fault.Failed("the plugin %s is not in the cache, and %s forbids its download", spec, offlineVariable).Hint("run %s", byHand)
	}
	locations, err := spec.locations(c.Getenv(overridesVariable))
	if err != nil {
		return fault.Input("the plugin %s: %w", spec, err)
	}
	c.Log.Infof("Downloading the plugin %s", spec)
	ctx, cancel := context.WithTimeout(ctx, downloadTime)
	defer cancel()

	var failures []string
	for _, from := range locations {
		if from.url == "" && c.Asset == nil {
			continue
		}
		err := install(dir, func(w io.Writer) error { return c.fetch(ctx, spec, from, w) }, untar)
		if err == nil || errors.Is(err, context.Canceled) {
			return err
		}
		failures = append(failures, "\n  "+from.String()+": "+err.Error())
		if errors.Is(err, errChecksum) {
			break
		}
	}
	return fault.Failed("cannot download the plugin %s%s", spec, strings.Join(failures, "")).
		Hint("check that this version exists, or fill the cache with %s", byHand)
}

var errChecksum = errors.New("the archive does not match the project's checksum")

func (c Cache) fetch(ctx context.Context, spec Spec, from location, w io.Writer) error {
	hash := sha256.New()
	w = io.MultiWriter(w, hash)
	var err error
	if from.url != "" {
		err = c.get(ctx, from.url, w)
	} else {
		err = c.Asset(ctx, from.repository, spec.Version, spec.archiveName(), w)
	}
	if sum := hash.Sum(nil); err == nil && spec.SHA256 != nil && !bytes.Equal(sum, spec.SHA256) {
		return fmt.Errorf("%w: its SHA-256 is %x, not %x", errChecksum, sum, spec.SHA256)
	}
	return err
}

func (c Cache) get(ctx context.Context, address string, w io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return errors.New("not a valid URL")
	}
	request.Header.Set("User-Agent", "sdkregen")
	// Go would otherwise undo the gzip of a server that calls it a content encoding.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := (&http.Client{Transport: c.Transport}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err // without the URL, which may be signed
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if response.ContentLength > maxDownload {
		return errDownloadTooLarge
	}
	task := c.Log.Start("Downloading")
	defer task.Finish()
	_, err = io.Copy(io.MultiWriter(w, &meter{task: task, total: int(max(response.ContentLength, 0))}), response.Body)
	return err
}

// meter reports the bytes written to it as progress, in kilobytes.
type meter struct {
	task        progress.Task
	done, total int
}

func (m *meter) Write(p []byte) (int, error) {
	m.done += len(p)
	m.task.Update(m.done>>10, m.total>>10)
	return len(p), nil
}

// String leaves out the parts of a URL that may be secret.
func (l location) String() string {
	if l.url == "" {
		return "the releases of " + l.repository
	}
	address, err := url.Parse(l.url)
	if err != nil {
		return "the download URL"
	}
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}
