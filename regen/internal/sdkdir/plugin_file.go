package sdkdir

import "encoding/json"

// PluginFileName is the file in an SDK's package folder that records its plugin.
const PluginFileName = "pulumi-plugin.json"

// PluginFile is the content of that file, with the versions as they are written.
type PluginFile struct {
	Name, Version, Server string
	Parameterization      *struct{ Name, Version string }
}

// ParsePluginFile reads the text of a pulumi-plugin.json.
func ParsePluginFile(text []byte) (file PluginFile, err error) {
	err = json.Unmarshal(text, &file)
	return file, err
}
