package provider

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil/rpcerror"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
)

var errNoImport = errors.New("importing or looking up a resource is not supported: these plugins manage only what they made, " +
	"through explicit providers; to use what exists, name it in network.existing, dns.zoneResourceGroup, cluster.resourceGroup or image.blobUrl")

// envelope is a request, whichever message it came in.
type envelope struct {
	urn, id                  string
	preview                  bool
	inputs, oldInputs, state *structpb.Struct
}

// dispatch decodes a request, and runs handle under the plugin's lifetime.
func (s *server) dispatch(ctx context.Context, e envelope, handle func(context.Context, Resource, *Call) error) error {
	token := string(resource.URN(e.urn).Type())
	r, found := s.plugin.Resources[token]
	if !found {
		return fmt.Errorf("%s is not among the resources that this project's %s plugin serves", token, s.plugin.Name)
	}
	inputs, inputsErr := s.unmarshal(e.inputs)
	oldInputs, oldErr := s.unmarshal(e.oldInputs)
	state, stateErr := s.unmarshal(e.state)
	if err := errors.Join(inputsErr, oldErr, stateErr); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.lifetime, cancel)()
	_, declared := s.history.lookUp(e.urn)
	call := &Call{
		URN: e.urn, ID: e.id, Preview: e.preview, Declared: declared, Guarded: isGuarded(e.inputs), Host: s,
		Inputs: plain(inputs), OldInputs: plain(oldInputs), State: plain(state),
	}
	if err := handle(ctx, r, call); err != nil {
		return errors.New(s.redactor.redact(err.Error()))
	}
	return nil
}

func (s *server) unmarshal(wire *structpb.Struct) (resource.PropertyMap, error) {
	properties, err := plugin.UnmarshalProperties(wire, wireOptions)
	s.redactor.learnFrom(resource.NewProperty(properties), false)
	return properties, err
}

func (s *server) failures(err error) []*pulumirpc.CheckFailure {
	if err == nil {
		return nil
	}
	return []*pulumirpc.CheckFailure{{Reason: s.redactor.redact(err.Error())}}
}

func (s *server) Check(ctx context.Context, request *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	s.history.declare(request.GetUrn())
	inputs := markGuarded(request.GetNews(), s.guards())
	err := s.dispatch(ctx, envelope{urn: request.GetUrn(), inputs: inputs, oldInputs: request.GetOlds()},
		func(ctx context.Context, r Resource, call *Call) error { return r.Check(ctx, call) })
	return &pulumirpc.CheckResponse{Inputs: inputs, Failures: s.failures(err)}, nil
}

func (s *server) Create(ctx context.Context, request *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	e := envelope{urn: request.GetUrn(), preview: request.GetPreview(), inputs: request.GetProperties()}
	id, outputs, err := s.write(ctx, e, Resource.Create)
	return &pulumirpc.CreateResponse{Id: id, Properties: outputs}, err
}

func (s *server) Update(ctx context.Context, request *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	e := envelope{
		urn: request.GetUrn(), id: request.GetId(), preview: request.GetPreview(),
		inputs: request.GetNews(), oldInputs: request.GetOldInputs(), state: request.GetOlds(),
	}
	_, outputs, err := s.write(ctx, e, Resource.Update)
	return &pulumirpc.UpdateResponse{Properties: outputs}, err
}

// write has the engine record a resource that exists in spite of an error. The next run updates it.
func (s *server) write(ctx context.Context, e envelope, step func(Resource, context.Context, *Call) (*Result, error)) (string, *structpb.Struct, error) {
	var result *Result
	failure := s.dispatch(ctx, e, func(ctx context.Context, r Resource, call *Call) (err error) {
		result, err = step(r, ctx, call)
		return err
	})
	if result == nil {
		return "", nil, failure
	}
	s.history.settle(e.urn, result.ID)
	outputs, err := s.marshal(result.Outputs, e.inputs, result.Secrets)
	if err != nil || failure == nil {
		return result.ID, outputs, err
	}
	return "", nil, rpcerror.WithDetails(rpcerror.New(codes.Unknown, failure.Error()), &pulumirpc.ErrorResourceInitFailed{
		Id: result.ID, Properties: outputs, Inputs: e.inputs, Reasons: []string{failure.Error()},
	})
}

func (s *server) marshal(values property.Map, like *structpb.Struct, secrets []string) (*structpb.Struct, error) {
	model, err := s.unmarshal(like)
	if err != nil {
		return nil, err
	}
	return marshal(values, model, secrets)
}

func (s *server) Read(ctx context.Context, request *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	response := &pulumirpc.ReadResponse{}
	e := envelope{urn: request.GetUrn(), id: request.GetId(), inputs: request.GetInputs(), oldInputs: request.GetInputs(), state: request.GetProperties()}
	return response, s.dispatch(ctx, e, func(ctx context.Context, r Resource, call *Call) error {
		if len(call.Inputs) == 0 {
			return errNoImport
		}
		result, err := r.Read(ctx, call)
		if err != nil || result == nil {
			return err
		}
		response.Id = call.ID
		response.Inputs, err = s.marshal(result.Inputs, e.inputs, nil)
		if err != nil {
			return err
		}
		response.Inputs = markGuarded(response.Inputs, call.Guarded)
		response.Properties, err = s.marshal(result.Outputs, e.state, result.Secrets)
		return err
	})
}

func (s *server) Delete(ctx context.Context, request *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	// A replacement that creates first takes over what has the same ID. What the engine then deletes as the old one is the new one.
	if id, _ := s.history.lookUp(request.GetUrn()); id != "" && strings.EqualFold(id, request.GetId()) {
		return &emptypb.Empty{}, nil
	}
	e := envelope{urn: request.GetUrn(), id: request.GetId(), inputs: request.GetOldInputs(), state: request.GetProperties()}
	return &emptypb.Empty{}, s.dispatch(ctx, e, func(ctx context.Context, r Resource, call *Call) error { return r.Delete(ctx, call) })
}
