// Package tfregistry speaks the provider registry protocol of OpenTofu and Terraform.
package tfregistry

import (
	"fmt"
	"regexp"
	"strings"
)

// The public registries. The bridge assumes the first where an address names no host.
const (
	openTofuHost  = "registry.opentofu.org"
	terraformHost = "registry.terraform.io"
)

// Address names a provider. Its parts are in lower case, and each is safe as a folder name.
type Address struct {
	Host, Namespace, Type string
}

var (
	hostPattern = regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:[0-9]{1,5})?$`)
	namePattern = regexp.MustCompile(`^[a-z0-9]([a-z0-9_-]*[a-z0-9])?$`)
)

// ParseAddress reads [[HOST/]NAMESPACE/]TYPE as the bridge does.
func ParseAddress(text string) (Address, error) {
	address := Address{Host: openTofuHost, Namespace: "hashicorp"}
	switch parts := strings.Split(strings.ToLower(strings.TrimSpace(text)), "/"); len(parts) {
	case 1:
		address.Type = parts[0]
	case 2:
		address.Namespace, address.Type = parts[0], parts[1]
	case 3:
		address = Address{parts[0], parts[1], parts[2]}
	}
	if !hostPattern.MatchString(address.Host) || !namePattern.MatchString(address.Namespace) || !namePattern.MatchString(address.Type) {
		return Address{}, fmt.Errorf("%q is not a provider address, which is [HOST/]NAMESPACE/TYPE as in hashicorp/random", text)
	}
	if short, ok := strings.CutPrefix(address.Type, "terraform-provider-"); ok {
		return Address{}, fmt.Errorf("%q names a repository, but the provider's address ends in %s/%s", text, address.Namespace, short)
	}
	address.Host = strings.TrimSuffix(address.Host, ":443")
	return address, nil
}

// String leaves out the default host.
func (a Address) String() string {
	if a.Host == openTofuHost {
		return a.Namespace + "/" + a.Type
	}
	return a.Host + "/" + a.Namespace + "/" + a.Type
}

// InPublicRegistry reports whether the host is OpenTofu's or Terraform's own.
func (a Address) InPublicRegistry() bool { return a.Host == openTofuHost || a.Host == terraformHost }

// Repository returns the provider's OWNER/NAME on GitHub, by the naming rule that the public
// registries enforce. It is "" for any other host.
func (a Address) Repository() string {
	if !a.InPublicRegistry() {
		return ""
	}
	return a.Namespace + "/terraform-provider-" + a.Type
}
