package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/providers"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// CheckConfig records the subscription, even one from the environment, so
// that DiffConfig can hold the stack to it. Nothing else from there is stored.
func (s *server) CheckConfig(ctx context.Context, request *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	response := &pulumirpc.CheckResponse{Inputs: request.GetNews()}
	config, known, err := s.readConfig(request.GetNews())
	if err != nil || !known {
		return response, err
	}
	// Default providers are disabled, but `pulumi import` makes one all the same, with no settings.
	if config.ARMEndpoint == "" && isDefaultProvider(request.GetUrn()) {
		response.Failures = s.failures(errNoImport)
		return response, nil
	}
	found, err := stamp.FindPrincipal(config, os.Getenv)
	// A first mistake must not reach the state, where DiffConfig would defend it.
	if err == nil && len(request.GetOlds().GetFields()) == 0 {
		err = s.tryConfig(ctx, config)
	}
	if err != nil {
		response.Failures = s.failures(err)
		return response, nil
	}
	response.Inputs = &structpb.Struct{Fields: maps.Clone(request.GetNews().GetFields())}
	response.Inputs.Fields["subscriptionId"] = structpb.NewStringValue(found.SubscriptionID)
	return response, nil
}

func isDefaultProvider(urn string) bool {
	return resource.URN(urn).IsValid() && providers.IsDefaultProvider(resource.URN(urn))
}

func (s *server) tryConfig(ctx context.Context, config schema.Stamp) error {
	client, err := s.connect(ctx, config)
	if err != nil {
		return err
	}
	_, err = stamp.Get[stamp.Resource](ctx, client, client.Subscription())
	if stamp.HasStatus(err, http.StatusNotFound) || stamp.HasStatus(err, http.StatusForbidden) {
		return fmt.Errorf("credentials.subscriptionId: client %s sees no subscription %s on %s; check the ID, and the client's role in it",
			client.Principal.ClientID, client.Principal.SubscriptionID, client.ARM)
	}
	return err
}

// DiffConfig never asks for a replacement, which would replace every resource.
func (s *server) DiffConfig(_ context.Context, request *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	before, _, err := s.readConfig(request.GetOlds())
	if err != nil {
		return nil, err
	}
	after, known, err := s.readConfig(request.GetNews())
	if err != nil || !known {
		return &pulumirpc.DiffResponse{}, err
	}
	for _, home := range []struct{ setting, before, after string }{
		{setting: "stamp.armEndpoint", before: before.ARMEndpoint, after: after.ARMEndpoint},
		{setting: "credentials.subscriptionId", before: before.SubscriptionID, after: after.SubscriptionID},
	} {
		if home.before != "" && !strings.EqualFold(strings.TrimSuffix(home.before, "/"), strings.TrimSuffix(home.after, "/")) {
			return nil, fmt.Errorf("%s: is %s, but this stack lives on %s; a cluster cannot move, so make a new stack",
				home.setting, home.after, home.before)
		}
	}
	return &pulumirpc.DiffResponse{}, nil // the engine compares the rest
}

func (s *server) Configure(_ context.Context, request *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	// Without the old inputs, a Delete would see no owner and leave everything. A Pulumi so old ignores requiredPulumiVersion.
	if !request.GetSendsOldInputsToDelete() {
		return nil, errors.New("this Pulumi is too old to delete what it makes here; upgrade it to the requiredPulumiVersion in Pulumi.yaml")
	}
	config, _, err := s.readConfig(request.GetArgs())
	s.announce(resource.URN(request.GetUrn()), config)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.config, s.client = config, nil
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, err
}

// announce names the stamp on the stack's own row. That also has the preview of a destroy show the stack's outputs,
// with the volumes that it would delete: Pulumi 3.277 leaves them out if it hears of the stack's children first.
func (s *server) announce(provider resource.URN, config schema.Stamp) {
	if provider.IsValid() && config.ARMEndpoint != "" {
		stack := resource.DefaultRootStackURN(provider.Stack(), provider.Project())
		s.Log(string(stack), pulumirpc.LogSeverity_INFO, "using the stamp at "+config.ARMEndpoint, true)
	}
}

func (s *server) readConfig(wire *structpb.Struct) (_ schema.Stamp, known bool, _ error) {
	properties, err := s.unmarshal(wire)
	if err != nil || !s.plugin.OnStamp || resource.NewProperty(properties).ContainsUnknowns() {
		return schema.Stamp{}, false, err
	}
	config, err := convert[schema.Stamp](plain(properties))
	s.redactor.learn(config.ClientSecret, config.ClientCertificatePassword)
	return config, true, err
}

func (s *server) Session(ctx context.Context) (_ *stamp.Client, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client == nil {
		s.client, err = s.connect(ctx, s.config)
	}
	return s.client, err
}

func (s *server) connect(ctx context.Context, config schema.Stamp) (*stamp.Client, error) {
	found, _ := stamp.FindPrincipal(config, os.Getenv) // Connect reports the error
	s.redactor.learn(found.Secret, found.CertificatePassword)
	if config.CABundle != "" {
		return stamp.Connect(ctx, config, os.Getenv)
	}
	// A refresh or a destroy has the last run's config, and that run's machine may have needed no CA.
	trusting := config
	var err error
	trusting.CABundle, err = environmentCA(os.Getenv)
	if err != nil {
		return nil, err
	}
	client, err := stamp.Connect(ctx, trusting, os.Getenv)
	if err != nil {
		return nil, err
	}
	client.Config = config // this machine trusts that CA, but no cluster is given it
	return client, nil
}

func environmentCA(getenv func(string) string) (string, error) {
	file := getenv(spec.CAFileVariable)
	if file == "" {
		return "", nil
	}
	data, err := text.ReadBytes(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", spec.CAFileVariable, err)
	}
	certificates, err := pki.Certificates(data)
	if err != nil {
		return "", fmt.Errorf("%s: %s %w", spec.CAFileVariable, file, err)
	}
	return pki.EncodeCertificates(certificates...), nil
}
