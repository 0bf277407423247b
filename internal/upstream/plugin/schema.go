package plugin

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// maxMessage is the Pulumi CLI's own limit. The largest schemas have about 100 MB.
const maxMessage = 400 << 20

// startTimeout is how long a plugin may take to name its port.
var startTimeout = 2 * time.Minute

// Request says which schema to get.
type Request struct {
	Executable string
	// Parameters make a parameterized plugin into one package, as after pulumi package add PLUGIN.
	Parameters []string
	// Env holds further variables as NAME=value.
	Env []string
}

// Schema starts a plugin, asks it for its schema and ends it.
func Schema(ctx context.Context, runner *proc.Runner, log progress.Log, request Request) ([]byte, error) {
	// The name is short because providers put their sockets here, whose paths are limited.
	scratch, err := os.MkdirTemp("", "p")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := grpc.NewServer()
	pulumirpc.RegisterEngineServer(server, engine{log: log})
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()

	process, err := runner.Start(ctx, proc.Command{
		Dir:  scratch,
		Args: []string{request.Executable, listener.Addr().String()},
		Env:  append([]string{"TMPDIR=" + scratch}, request.Env...),
	})
	if err != nil {
		return nil, err
	}
	schema, err := askForSchema(ctx, log, process.Stdout, request.Parameters)
	if errors.Is(err, errHungUp) {
		awaitExit(process)
	}
	crash := process.Stop()
	switch {
	case err == nil:
		return schema, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case crash != nil:
		return nil, crash // it has the exit status
	}
	return nil, fault.Failed("%s: %w", proc.Command{Args: append([]string{filepath.Base(request.Executable)}, request.Parameters...)}, err)
}

var errHungUp = errors.New("the plugin hung up")

// awaitExit gives a plugin that hung up the moment it needs to report why.
func awaitExit(process *proc.Process) {
	timer := time.AfterFunc(5*time.Second, func() { _ = process.Stop() })
	defer timer.Stop()
	_ = process.Wait()
}

func askForSchema(ctx context.Context, log progress.Log, stdout io.Reader, parameters []string) ([]byte, error) {
	port, err := readPort(log, stdout)
	if err != nil {
		return nil, err
	}
	connection, err := grpc.NewClient(fmt.Sprintf("passthrough:///127.0.0.1:%d", port), grpc.WithNoProxy(),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessage)))
	if err != nil {
		return nil, err
	}
	defer connection.Close()
	provider := pulumirpc.NewResourceProviderClient(connection)

	request := &pulumirpc.GetSchemaRequest{}
	if len(parameters) > 0 {
		named, err := provider.Parameterize(ctx, &pulumirpc.ParameterizeRequest{
			Parameters: &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: parameters}},
		})
		if err != nil {
			return nil, explain(log, err)
		}
		request.SubpackageName, request.SubpackageVersion = named.GetName(), named.GetVersion()
	}
	answer, err := provider.GetSchema(ctx, request)
	if err != nil {
		return nil, explain(log, err)
	}
	if answer.GetSchema() == "" {
		return nil, errors.New("the plugin has no schema")
	}
	return []byte(answer.GetSchema()), nil
}

// readPort reads a plugin's first line, and drains the rest so that the plugin never blocks.
func readPort(log progress.Log, stdout io.Reader) (uint64, error) {
	first := make(chan string, 1)
	go func() {
		reader := bufio.NewReader(stdout)
		line, _ := reader.ReadSlice('\n')
		first <- string(line)
		_, _ = io.Copy(io.Discard, reader)
	}()
	select {
	case line := <-first:
		if line == "" {
			return 0, fmt.Errorf("%w before it named its port", errHungUp)
		}
		port, err := strconv.ParseUint(strings.TrimSpace(line), 10, 16)
		if err != nil {
			log.Infof("plugin: %s", strings.TrimSpace(line))
			return 0, errors.New("the plugin printed other text in place of its port")
		}
		return port, nil
	case <-time.After(startTimeout):
		return 0, fmt.Errorf("the plugin did not name its port within %s", startTimeout)
	}
}

// explain leaves the plugin's own words in the log, because an error's text may reach a public issue.
func explain(log progress.Log, err error) error {
	reason := status.Convert(err)
	log.Infof("plugin: %s", reason.Message())
	switch reason.Code() {
	case codes.Unavailable:
		return errHungUp
	case codes.ResourceExhausted:
		return fmt.Errorf("the schema is over the limit of %d MiB", maxMessage>>20)
	default:
		return fmt.Errorf("the plugin gave no schema (gRPC status %s); the log has its message", reason.Code())
	}
}

// engine is the one part of Pulumi's engine that a plugin needs while it makes a schema.
type engine struct {
	pulumirpc.UnimplementedEngineServer
	log progress.Log
}

func (e engine) Log(_ context.Context, entry *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	if entry.GetSeverity() >= pulumirpc.LogSeverity_WARNING {
		e.log.Infof("plugin: %s", strings.TrimSpace(entry.GetMessage()))
	}
	return &emptypb.Empty{}, nil
}
