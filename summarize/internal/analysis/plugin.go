package analysis

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/rules"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// pluginFile tells Pulumi which plugin an SDK needs, and where to download it.
const pluginFile = "pulumi-plugin.json"

// versionNumber matches the release that some addresses have in them.
var versionNumber = regexp.MustCompile(`([/_-])v?\d+\.\d+\.\d+[\w.+-]*`)

// pluginFindings reports a plugin that is now downloaded from another place.
func (c *comparison) pluginFindings() []Finding {
	before, oldKnown := c.old.pluginServer()
	after, newKnown := c.new.pluginServer()
	if !oldKnown || !newKnown || withoutRelease(before) == withoutRelease(after) {
		return nil
	}
	finding := Finding{Rule: rules.PluginServerChanged, Owner: cmp.Or(c.new.importName(), pluginFile), Before: before, After: after}
	finding.File = path.Join(c.new.root, pluginFile)
	finding.OldLocation.File, finding.NewLocation.File = path.Join(c.old.root, pluginFile), finding.File
	return []Finding{finding}
}

// withoutRelease drops version numbers from an address's path. The host stays whole.
func withoutRelease(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	host, below, _ := strings.Cut(rest, "/")
	return scheme + "://" + host + strings.TrimRight(versionNumber.ReplaceAllString("/"+below, "$1"), "/")
}

// pluginServer returns the address, which is "" for Pulumi's own. Older SDKs have no file that says.
func (s *side) pluginServer() (server string, known bool) {
	content, err := treediff.ReadFile(s.tree.fsys, path.Join(s.root, pluginFile))
	var plugin struct {
		Server string `json:"server"`
	}
	known = err == nil && json.Unmarshal([]byte(strings.TrimPrefix(content, "\ufeff")), &plugin) == nil
	return plugin.Server, known
}
