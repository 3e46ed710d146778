package provider

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

type server struct {
	pulumirpc.UnimplementedResourceProviderServer

	plugin   Plugin
	engine   pulumirpc.EngineClient
	redactor redactor
	history  history
	// lifetime ends when the engine cancels or dies, and every call with it.
	lifetime context.Context
	cancel   context.CancelFunc

	mu     sync.Mutex
	config schema.Stamp
	client *stamp.Client
}

// Serve runs a plugin until the engine at this address goes away.
func Serve(plugin Plugin, engineAddress string) error {
	connection, err := grpc.NewClient(engineAddress, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return err
	}
	defer connection.Close()
	s := &server{plugin: plugin, engine: pulumirpc.NewEngineClient(connection)}
	s.lifetime, s.cancel = context.WithCancel(context.Background())

	// The engine interrupts a plugin to close it. A killed engine cannot, so we watch it too.
	running, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := rpcutil.Healthcheck(running, engineAddress, time.Second, stop); err != nil {
		return err
	}
	shutdown := make(chan bool)
	context.AfterFunc(running, func() { s.cancel(); close(shutdown) })

	handle, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{
		Cancel: shutdown,
		Init: func(rpc *grpc.Server) error {
			pulumirpc.RegisterResourceProviderServer(rpc, s)
			return nil
		},
	})
	if err != nil {
		return err
	}
	fmt.Println(handle.Port)
	return <-handle.Done
}

func (s *server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: s.plugin.Version}, nil
}

func (s *server) GetSchema(context.Context, *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	return &pulumirpc.GetSchemaResponse{Schema: fmt.Sprintf(`{"name":%q,"version":%q}`, s.plugin.Name, s.plugin.Version)}, nil
}

func (s *server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	s.cancel()
	return &emptypb.Empty{}, nil
}

func (s *server) Log(urn string, severity pulumirpc.LogSeverity, message string, ephemeral bool) {
	// A refresh, a Diff and an update each come upon the same things.
	if !ephemeral && s.history.hasSaid(urn, message) {
		return
	}
	// A line that cannot be shown is no reason to fail the work.
	_, _ = s.engine.Log(s.lifetime, &pulumirpc.LogRequest{
		Urn: urn, Severity: severity, Message: s.redactor.redact(message), Ephemeral: ephemeral,
	})
}
