package pulumiproj

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"path"
	"regexp"
	"runtime"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream/plugin"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
)

// entry is one package of a project file.
type entry struct {
	origin    origin
	publisher string
	// pin is the exact upstream version that the entry names, or nil.
	pin *semver.Version
	// allowed is the range that the entry names in place of a pin.
	allowed tfregistry.Constraint

	// pinNode is the scalar that ends in the pin, and pinStart where in its value the pin starts.
	pinNode  *textfile.Node
	pinStart int
	// parameters is set when the entry lacks a version, which goes after the item at addressIndex.
	parameters   *textfile.Node
	addressIndex int
}

var entryKeys = []string{"source", "version", "parameters", "pluginDownloadURL", "checksums", "extensions"}

// readEntry reads SOURCE[@VERSION] or a map. For a valid entry that is left alone, the error has the type skipped.
func readEntry(node *textfile.Node) (entry, error) {
	source := node
	if node.Kind == textfile.Map {
		if err := checkSpelling(node, entryKeys...); err != nil {
			return entry{}, err
		}
		source = node.Get("source")
	}
	if source.IsNull() || source.Kind != textfile.Scalar {
		return entry{}, node.Errorf("the package has no source").Hint("write SOURCE@VERSION, or a map with source and version")
	}
	var e entry
	name, _, hasVersion := strings.Cut(source.Value, "@")
	if err := e.readSource(source, strings.TrimSpace(name)); err != nil {
		return entry{}, err
	}
	if version := node.Get("version"); !version.IsNull() {
		e.pinNode = version
	} else if hasVersion {
		e.pinNode, e.pinStart = source, len(name)+1
	}
	if err := errors.Join(e.readVersion(), e.readDownload(node)); err != nil {
		return entry{}, err
	}

	switch {
	case hasItems(node.Get("extensions")):
		return entry{}, skipped("it is an extension of another package")
	case e.origin.isTerraform():
		// The version so far is the Terraform plugin's. The provider's is among the parameters.
		e.origin.plugin.Version, e.pin, e.pinNode, e.pinStart = e.pin, nil, nil, 0
		err := e.readParameters(node)
		return e, err
	case hasItems(node.Get("parameters")):
		return entry{}, skipped("the parameters of " + e.origin.plugin.Name + " name no provider whose versions can be listed")
	case hasItems(node.Get("checksums")):
		return entry{}, skipped("its checksums tie it to one release")
	}
	return e, nil
}

func hasItems(node *textfile.Node) bool {
	return node != nil && (len(node.Items) > 0 || len(node.Entries) > 0 || node.Value != "" && node.Kind == textfile.Scalar)
}

var localPath = regexp.MustCompile(`^([./\\~]|[A-Za-z]:[/\\])`)

// readSource accepts NAME, PUBLISHER/NAME and REGISTRY/PUBLISHER/NAME.
func (e *entry) readSource(node *textfile.Node, source string) error {
	parts := strings.Split(source, "/")
	e.publisher, e.origin.plugin.Name = "pulumi", strings.ToLower(parts[len(parts)-1])
	if len(parts) > 1 {
		e.publisher = parts[len(parts)-2]
	}
	switch extension := path.Ext(source); {
	case localPath.MatchString(source) || extension == ".json" || extension == ".yaml" || extension == ".yml":
		return skipped("its source is a local path, which has no releases")
	case strings.ContainsAny(parts[0], ".:") && len(parts) > 1 || source == "git":
		return skipped("its source is a git repository, whose plugin only the Pulumi CLI can build")
	case len(parts) > 3:
		return skipped("its source is a local path, which has no releases")
	case len(parts) == 3 && parts[0] != "pulumi":
		return skipped("its versions are in Pulumi's registry alone; to follow a Terraform provider, add it with pulumi package add terraform-provider NAMESPACE/TYPE")
	case !plugin.ValidName(e.origin.plugin.Name):
		return node.Errorf("%s is not a plugin's name", node.Describe()).Hint("write a name such as aws or terraform-provider")
	}
	return nil
}

func (e *entry) readVersion() (err error) {
	if e.pinNode == nil {
		return nil
	}
	if e.pinNode.Kind != textfile.Scalar {
		return e.pinNode.Errorf("version must be one value, but is %s", e.pinNode.Describe())
	}
	if e.pin, err = config.ParseVersion(e.pinNode.Value[e.pinStart:]); err != nil {
		return e.pinNode.Errorf("%w", err)
	}
	return nil
}

func (e *entry) readDownload(node *textfile.Node) (err error) {
	if e.origin.plugin.Server, err = node.Get("pluginDownloadURL").Text(); err != nil {
		return err
	}
	e.origin.ownServer = e.origin.plugin.Server != ""
	checksum := node.Get("checksums").Get(runtime.GOOS + "-" + runtime.GOARCH)
	if checksum.IsNull() {
		return nil
	}
	for _, decode := range []func(string) ([]byte, error){hex.DecodeString, base64.StdEncoding.DecodeString} {
		if sum, err := decode(checksum.Value); err == nil && len(sum) == sha256.Size {
			e.origin.plugin.SHA256 = sum
			return nil
		}
	}
	return checksum.Errorf("%s is not a SHA-256 sum in hex or base64", checksum.Describe())
}

// packageName is the name that the schema will have.
func (e *entry) packageName() string {
	if e.origin.isTerraform() {
		return cmp.Or(e.origin.rename, e.origin.provider.Type)
	}
	return e.origin.plugin.Name
}

// moved returns the project file with the entry at a version, or nil where it stays as it is.
func (e *entry) moved(document *textfile.Node, to *semver.Version) ([]byte, error) {
	switch {
	case e.parameters != nil:
		return document.InsertAfter(e.parameters, e.addressIndex, to.String())
	case e.pinNode == nil || e.pin != nil && e.pin.String() == to.String():
		return nil, nil
	}
	before, old := e.pinNode.Value[:e.pinStart], e.pinNode.Value[e.pinStart:]
	if e.origin.isTerraform() {
		return document.Replace(e.pinNode, before+to.String()) // the Terraform plugin refuses a v
	}
	return document.Replace(e.pinNode, before+project.SpelledLike(old, to))
}
