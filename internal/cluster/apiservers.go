package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"k8s.io/client-go/rest"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
)

// Encrypted returns nil once etcd is as encrypted, or as plain, as the APIServer asks
// (library-go, pkg/operator/encryption/controllers/condition_controller.go).
func (c *Client) Encrypted(ctx context.Context) error {
	type operator struct{ Status operatorv1.OperatorStatus }
	server, err := find(ctx, c, kube.APIServer)
	if err != nil || server.Spec.Encryption.Type == "" {
		return err
	}
	for _, key := range kube.APIServerOperators {
		found, err := find(ctx, c, kube.Ref[operator]{Key: key})
		if err != nil {
			return err
		}
		var state operatorv1.OperatorCondition
		if i := slices.IndexFunc(found.Status.Conditions, func(c operatorv1.OperatorCondition) bool { return c.Type == "Encrypted" }); i >= 0 {
			state = found.Status.Conditions[i]
		}
		encrypted := state.Status == operatorv1.ConditionTrue
		switch {
		case manifest.Encrypts(server) && !encrypted:
			return fmt.Errorf("%s has not encrypted its part: %s", key.Kind, oneLine(state.Message))
		case !manifest.Encrypts(server) && (encrypted || state.Reason == "EncryptionInProgress" || state.Reason == "DecryptionInProgress"):
			return fmt.Errorf("%s has not decrypted its part: %s", key.Kind, oneLine(state.Message))
		}
	}
	return nil
}

// Presents returns nil once an API server answers under a name with the first certificate of a chain.
// With no chain, it must be a certificate that the installer's kubeconfig trusts.
func (c *Client) Presents(ctx context.Context, name, chain string) error {
	config := rest.CopyConfig(c.config)
	config.ServerName = name
	if certificates := pki.ParseBundle(chain); len(certificates) > 0 {
		config.CAData = []byte(certificates[0])
	}
	probe, err := NewForConfig(config)
	if err != nil {
		return err
	}
	return probe.Answers(ctx)
}

// AtRest returns nil once an operator has no roll-out under way.
func (c *Client) AtRest(ctx context.Context, operator string) error {
	found, err := find(ctx, c, kube.ClusterOperators.Named(operator))
	if progress := findCondition(found.Status.Conditions, configv1.OperatorProgressing); progress.Status == configv1.ConditionTrue {
		return fmt.Errorf("operator %s is progressing: %s", operator, oneLine(progress.Message))
	}
	return err
}

// RouterHas returns nil once the ingress operator publishes a chain as the router's
// (cluster-ingress-operator, pkg/operator/controller/certificate-publisher/controller.go).
// With no chain, it must publish any but a former one.
func (c *Client) RouterHas(ctx context.Context, chain, former string) error {
	published, err := get(ctx, c, kube.RouterCA)
	if err != nil {
		return err
	}
	if has := published.Data[kube.CABundleKey]; has == chain || chain == "" && has != former {
		return nil
	}
	return errors.New("the ingress operator has not taken the certificate up")
}
