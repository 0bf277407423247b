// Package pyapi reads the API of a Pulumi Python SDK from its source, one file at a time.
//
// Generators spell the same meaning in many ways. The reader sorts each statement into one of
// four kinds, so that two files with equal definitions and hashes differ in spelling alone. In
//
//	class Disk(pulumi.CustomResource):
//	    def _internal_init(__self__, resource_name, opts=None, size=None):
//	        if size is None:
//	            size = 10                                       # 1
//	        __props__.__dict__["size"] = size                   # 2
//	        if opts.version is None:
//	            opts.version = _utilities.get_version()         # 3
//	        print(size)                                         # 4
//
// statement 1 is API: it gives the input size of the [api.Def] for Disk a default. Statement 2
// forwards an input to the provider. It is no API, but editing it would change what the SDK does,
// so it goes into the file's forwarding hashes. Statement 3 is ignored, as some generators write
// it and some do not. No generator writes statement 4, so it goes into [File.UnknownCodeHash],
// and a report asks someone to read it.
//
// spellings.go lists the statements that generators write, as patterns. A variant is one of the
// classes and functions that repeat a definition: XArgs, XArgsDict, _XState, get_x_output.
package pyapi
