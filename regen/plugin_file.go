package regen

import "github.com/sdkregen/sdkregen/regen/internal/sdkdir"

// PluginFileName is the file in an SDK's package folder that records its plugin.
const PluginFileName = sdkdir.PluginFileName

// PluginFile is what an SDK records about its plugin. Name and Version are the plugin's, and in a
// parameterized package those in Parameterization are the package's own.
type PluginFile = sdkdir.PluginFile

// ParsePluginFile reads the text of a pulumi-plugin.json.
func ParsePluginFile(text []byte) (PluginFile, error) { return sdkdir.ParsePluginFile(text) }
