// Package pygen drives Pulumi's schema binder and Python generator.
package pygen

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"strings"
	"time"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// tool is the name in each file's header. Pulumi's own keeps headers out of the diff.
const tool = "pulumi-language-python"

const progressInterval = 100 * time.Millisecond

var languages = map[string]schema.Language{"python": python.Importer}

// Run generates the SDK. It consumes job.Spec.
func Run(ctx context.Context, job Job) (map[string][]byte, error) {
	report := func(percent int) {
		if job.Progress != nil {
			job.Progress(percent, 100)
		}
	}
	report(0)
	var (
		progress meter
		files    map[string][]byte
	)
	// Pulumi's code takes no context, so we do not wait for a cancelled run to notice.
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer recoverAsError(&err)
		files, err = job.run(ctx, &progress)
	}()
	for tick := time.Tick(progressInterval); ; {
		select {
		case <-tick:
			report(progress.percent())
		case <-ctx.Done():
			return nil, ctx.Err()
		case err := <-done:
			err = cmp.Or(ctx.Err(), err)
			if err != nil {
				return nil, err
			}
			report(100)
			return files, nil
		}
	}
}

// run validates the schema on one core while it generates on another.
func (job Job) run(ctx context.Context, progress *meter) (map[string][]byte, error) {
	version, err := job.version()
	if err != nil {
		return nil, err
	}
	if err := checkTypeGraph(job.Spec); err != nil {
		return nil, err
	}
	simplifyModuleFormat(job.Spec)
	proseEdit(func(text string) string {
		if text != "" {
			progress.descriptions.Add(1)
		}
		return job.prose(text)
	}).apply(job.Spec)

	generating, stop := context.WithCancel(ctx)
	defer stop()
	verdict := make(chan error, 1)
	go func(spec *schema.PackageSpec) {
		err := validate(ctx, spec)
		if err != nil {
			stop()
		}
		verdict <- err
	}(job.Spec)
	files, err := job.generate(generating, version, progress)
	// When the binder and the metaschema both refuse the schema, the binder's message is the clearer one.
	if validationErr := <-verdict; validationErr != nil && !errors.As(err, &bindError{}) {
		return nil, explain(validationErr)
	}
	return files, err
}

func (job Job) generate(ctx context.Context, version *semver.Version, progress *meter) (files map[string][]byte, err error) {
	defer recoverAsError(&err)
	references := newLoader(ctx, job.References)
	pkg, err := bind(job.Spec, references)
	if err != nil {
		return nil, cmp.Or(references.failure, error(bindError{explain(err)}))
	}
	if err := job.configure(pkg, version); err != nil {
		return nil, err
	}
	precomputeModuleNames(pkg)
	cacheDocs(pkg, func() {
		progress.uses.Add(1)
		if ctx.Err() != nil {
			panic(ctx.Err()) // the only way out of the generator; callers report the cancellation's cause
		}
	})
	overlays := map[string][]byte{}
	for _, path := range job.Overlays {
		if inside, ok := strings.CutPrefix(path, packageFolder(pkg)+"/"); ok {
			overlays[inside] = nil
		}
	}
	if files, err = generateInPasses(ctx, pkg, overlays, references); err != nil {
		return nil, cmp.Or(references.failure, err)
	}
	maps.DeleteFunc(files, func(path string, content []byte) bool {
		return content == nil && strings.HasSuffix(path, ".py") // an overlay
	})
	if files, err = checkedPaths(files); err != nil {
		return nil, err
	}
	if runtime.GOOS == "windows" {
		fixWindowsOutput(files, job.Overlays)
	}
	return files, nil
}
