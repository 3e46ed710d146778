package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/mapper"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Function answers a question of the program's.
type Function func(context.Context, *Call) (resource.PropertyMap, error)

// NewFunction builds a Function from one on structs with pulumi tags.
func NewFunction[In, Out any](f func(context.Context, *Call, In) (Out, error)) Function {
	return func(ctx context.Context, call *Call) (resource.PropertyMap, error) {
		in, err := convert[In](call.Inputs)
		if err != nil {
			return nil, err
		}
		out, err := f(ctx, call, in)
		if err != nil {
			return nil, err
		}
		// Unlike convert, this also reaches the structs in a list.
		fields, mapErr := mapper.New(&mapper.Opts{IgnoreMissing: true}).Encode(out)
		if mapErr != nil {
			return nil, mapErr
		}
		return resource.NewPropertyMapFromMap(fields), nil
	}
}

func (s *server) Invoke(ctx context.Context, request *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	function, found := s.plugin.Functions[request.GetTok()]
	if !found {
		return nil, fmt.Errorf("%s is not among the functions that this project's %s plugin serves", request.GetTok(), s.plugin.Name)
	}
	args, err := s.unmarshal(request.GetArgs())
	if err != nil {
		return nil, err
	}
	result, err := function(ctx, &Call{Inputs: plain(args), Host: s})
	if err != nil {
		return nil, errors.New(s.redactor.redact(err.Error()))
	}
	encoded, err := plugin.MarshalProperties(result, wireOptions)
	return &pulumirpc.InvokeResponse{Return: encoded}, err
}
