package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

// actVariable makes the test program act as a plugin.
const actVariable = "ACT_AS_PLUGIN"

func TestMain(m *testing.M) {
	switch os.Getenv(actVariable) {
	case "":
		m.Run()
	case "crashing":
		fmt.Fprintln(os.Stderr, "panic: out of luck")
		os.Exit(3)
	case "chatty":
		fmt.Println("Welcome!")
		time.Sleep(time.Minute)
	case "silent":
		time.Sleep(time.Minute)
	default:
		listener, _ := net.Listen("tcp", "127.0.0.1:0")
		server := grpc.NewServer()
		pulumirpc.RegisterResourceProviderServer(server, testPlugin{})
		fmt.Println(listener.Addr().(*net.TCPAddr).Port)
		_ = server.Serve(listener)
	}
}

type testPlugin struct {
	pulumirpc.UnimplementedResourceProviderServer
}

// GetSchema answers with the environment, padded beyond gRPC's default limit.
func (testPlugin) GetSchema(context.Context, *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	if os.Getenv(actVariable) == "dying" {
		os.Exit(4)
	}
	fmt.Print(strings.Repeat("more than a pipe holds\n", 10_000))
	return &pulumirpc.GetSchemaResponse{Schema: strings.Join(os.Environ(), "\n") + strings.Repeat(" ", 5<<20)}, nil
}

func schemaOf(ctx context.Context, act string) ([]byte, error) {
	program, _ := os.Executable()
	runner := proc.NewRunner(proc.Options{Environ: []string{"GITHUB_TOKEN=github-secret", "TF_TOKEN_tf_test=registry-secret", "LANG=C"}})
	return Schema(ctx, runner, progress.Discard, Request{Executable: program, Env: []string{actVariable + "=" + act}})
}

func TestLargeSchemaFromAPluginWithoutTokens(t *testing.T) {
	schema, err := schemaOf(t.Context(), "working")
	if err != nil {
		t.Fatal(err)
	}
	if environment := strings.TrimSpace(string(schema)); strings.Contains(environment, "secret") || !strings.Contains(environment, "LANG=C") {
		t.Errorf("the plugin's environment is\n%s", environment)
	}
}

func TestBrokenPlugins(t *testing.T) {
	_, err := schemaOf(t.Context(), "crashing")
	if crash, ok := errors.AsType[*proc.Error](err); !ok || !strings.Contains(crash.Tail, "out of luck") {
		t.Errorf("got %v, want the plugin's last words", err)
	}
	_, err = schemaOf(t.Context(), "dying")
	wantError(t, err, "exit status 4")
	_, err = schemaOf(t.Context(), "chatty")
	wantError(t, err, `printed other text in place of its port`)

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err = schemaOf(ctx, "silent"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a cancelled run gave %v", err)
	}
	defer func(usual time.Duration) { startTimeout = usual }(startTimeout)
	startTimeout = 50 * time.Millisecond
	_, err = schemaOf(t.Context(), "silent")
	wantError(t, err, "did not name its port within")
}

func TestRealBridge(t *testing.T) {
	request := Request{
		Executable: testenv.Tool(t, "pulumi/plugins/resource-terraform-provider-v1.1.3/pulumi-resource-terraform-provider"),
		Env:        []string{ProviderCacheVariable + "=" + testenv.Tool(t, "tf-providers")},
		Parameters: []string{"hashicorp/random", "3.9.0", "--include", "random_uuid7", "--provider-name=dice"},
	}
	runner := proc.NewRunner(proc.Options{Environ: []string{"HOME=" + t.TempDir()}})
	data, err := Schema(t.Context(), runner, progress.Discard, request)
	if err != nil {
		t.Fatal(err)
	}
	var schema struct {
		Name, Version string
		Resources     map[string]any
	}
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	if schema.Name != "dice" || schema.Version != "3.9.0" || len(schema.Resources) != 1 || schema.Resources["dice:index/uuid7:Uuid7"] == nil {
		t.Errorf("got %.300s", data)
	}

	request.Parameters = []string{"hashicorp/random", "3.9.0", "--colour"}
	var log strings.Builder
	_, err = Schema(t.Context(), runner, progress.NewConsole(&log, false), request)
	wantError(t, err, "the log has its message")
	if strings.Contains(err.Error(), "unknown flag") || !strings.Contains(log.String(), "unknown flag: --colour") {
		t.Errorf("got the error %v, and the log %s", err, &log)
	}
}
