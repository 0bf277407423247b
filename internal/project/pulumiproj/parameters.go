package pulumiproj

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream/plugin"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
)

// flagsWithValue are the Terraform plugin's flags that take the next parameter unless they hold an =.
var flagsWithValue = []string{"--include", "--exclude", "--provider-name", "--upstreamRepoPath", "--indexDocOutDir"}

// readParameters reads the Terraform plugin's command line: ADDRESS [VERSION], with flags anywhere.
func (e *entry) readParameters(node *textfile.Node) error {
	const example = `write them as a list, as in parameters: [hashicorp/random, 3.7.2]`
	list := node.Get("parameters")
	if !list.IsNull() && list.Kind != textfile.List {
		return list.Errorf("parameters must be a list, but is %s", list.Describe()).Hint(example)
	}
	if !hasItems(list) {
		return skipped("it has no parameters that name a provider")
	}
	positions, err := e.readFlags(list.Items)
	switch {
	case err != nil:
		return err
	case len(positions) == 0:
		return list.Errorf("the parameters name no provider").Hint(example)
	case len(positions) > 2:
		extra := list.Items[positions[2]]
		return extra.Errorf("%s is one parameter too many, after the provider and its version", extra.Describe()).
			Hint("put a value that has commas in quotes")
	}

	address := list.Items[positions[0]]
	if localPath.MatchString(address.Value) {
		return skipped("its provider is a local program, which has no releases")
	}
	if e.origin.provider, err = tfregistry.ParseAddress(address.Value); err != nil {
		return address.Errorf("%w", err).Hint(example)
	}
	if len(positions) == 1 {
		e.parameters, e.addressIndex = list, positions[0]
		return nil
	}
	version := list.Items[positions[1]]
	constraint, err := tfregistry.ParseConstraint(version.Value)
	switch {
	case err != nil:
		return version.Errorf("%w", err)
	case constraint.Exact == nil && constraint.Range != "":
		e.allowed = constraint
	default:
		e.pin, e.pinNode = constraint.Exact, version
		e.pinStart = len(version.Value) - len(strings.TrimLeft(version.Value, "= "))
	}
	return nil
}

// readFlags keeps the flags, and returns the positions of the other items.
func (e *entry) readFlags(items []*textfile.Node) (positions []int, err error) {
	for _, item := range items {
		if item.Kind != textfile.Scalar {
			return nil, item.Errorf("a parameter must be one value, but is %s", item.Describe())
		}
	}
	for i := 0; i < len(items); i++ {
		item := items[i]
		name, value, joined := strings.Cut(item.Value, "=")
		switch {
		case item.Value == "--":
			continue
		case !strings.HasPrefix(name, "-"):
			positions = append(positions, i)
			continue
		case strings.Contains(name, " "):
			return nil, item.Errorf("%s has a space after its flag", item.Describe()).Hint("write --FLAG=VALUE, or the two as separate items")
		case !joined && slices.Contains(flagsWithValue, name):
			i++
			if i == len(items) {
				return nil, item.Errorf("%s needs a value", name)
			}
			value = items[i].Value
			e.origin.flags = append(e.origin.flags, name+"="+value)
		default:
			e.origin.flags = append(e.origin.flags, item.Value)
		}
		if name == "--provider-name" {
			if !plugin.ValidName(value) {
				return nil, item.Errorf("%q is not a package's name", value).Hint("use letters, digits, - and _")
			}
			e.origin.rename = value
		}
	}
	return positions, nil
}
