package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/pki"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

func oneLine(message string) string { return strings.Join(strings.Fields(message), " ") }

// Answers returns nil once an API server replies.
func (c *Client) Answers(ctx context.Context) error {
	_, err := read[version.Info](ctx, c.rest.Get().AbsPath("/version"))
	return err
}

// AnswersAgain is Answers, but takes an answer from the last few seconds for one.
func (c *Client) AnswersAgain(ctx context.Context) error {
	const recent = 5 * time.Second
	if last := c.answered.Load(); last != nil && time.Since(*last) < recent {
		return nil
	}
	err := c.Answers(ctx)
	if err == nil {
		c.answered.Store(new(time.Now()))
	}
	return err
}

// Bootstrapped returns nil once the bootstrap machine reports its work done.
func (c *Client) Bootstrapped(ctx context.Context) error {
	report, err := find(ctx, c, kube.BootstrapReport)
	if err == nil && report.Data["status"] != "complete" {
		return errors.New("kube-system/bootstrap is not complete")
	}
	return err
}

// EtcdLeftBootstrap returns nil once removing the bootstrap machine cannot cost the quorum.
func (c *Client) EtcdLeftBootstrap(ctx context.Context) error {
	etcd, err := get(ctx, c, kube.Etcd)
	if err != nil {
		return err
	}
	for _, condition := range etcd.Status.Conditions {
		if condition.Type == "EtcdBootstrapMemberRemoved" && condition.Status == operatorv1.ConditionTrue {
			return nil
		}
	}
	return errors.New("etcd still has the bootstrap member")
}

// DegradedOperators describes each operator that is degraded or unavailable.
func (c *Client) DegradedOperators(ctx context.Context) (lines []string, _ error) {
	operators, err := list(ctx, c, kube.ClusterOperators)
	for _, o := range operators {
		degraded := findCondition(o.Status.Conditions, configv1.OperatorDegraded)
		available := findCondition(o.Status.Conditions, configv1.OperatorAvailable)
		switch {
		case degraded.Status == configv1.ConditionTrue:
			lines = append(lines, fmt.Sprintf("operator %s is degraded: %s", o.Name, degraded.Message))
		case available.Status != configv1.ConditionTrue:
			lines = append(lines, fmt.Sprintf("operator %s is unavailable: %s", o.Name, available.Message))
		}
	}
	return lines, err
}

// IngressAddress returns the default router's address, or "" if it has no balancer.
func (c *Client) IngressAddress(ctx context.Context) (string, error) {
	router, err := get(ctx, c, kube.RouterService)
	if apierrors.IsNotFound(err) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	if len(router.Status.LoadBalancer.Ingress) == 0 {
		return "", errors.New("router-default has no address")
	}
	return router.Status.LoadBalancer.Ingress[0].IP, nil
}

// TrustIngress adds the router's CA to a kubeconfig, as the installer does at its end, and further chains.
// A client takes any certificate that it is given for a root, so a chain needs no root of its own.
func (c *Client) TrustIngress(ctx context.Context, kubeconfig string, chains ...string) (string, error) {
	bundle, err := find(ctx, c, kube.RouterCA)
	trusted := pki.ParseBundle(bundle.Data[kube.CABundleKey] + "\n" + strings.Join(chains, "\n")).PEM()
	if err != nil || trusted == "" {
		return kubeconfig, err
	}
	config, err := clientcmd.Load([]byte(kubeconfig))
	if err != nil {
		return "", errors.New("the installer's kubeconfig is unreadable")
	}
	for _, cluster := range config.Clusters {
		cluster.CertificateAuthorityData = append([]byte(trusted), cluster.CertificateAuthorityData...)
	}
	edited, err := clientcmd.Write(*config)
	return string(edited), err
}

// Placement returns what the cluster has decided about its own pods.
func (c *Client) Placement(ctx context.Context) (spec.Placement, error) {
	infrastructure, err := get(ctx, c, kube.Infrastructure)
	if err != nil {
		return spec.Placement{}, err
	}
	scheduler, err := get(ctx, c, kube.Scheduler)
	return spec.Placement{
		Pairs:              infrastructure.Status.InfrastructureTopology != configv1.SingleReplicaTopologyMode,
		MastersSchedulable: scheduler.Spec.MastersSchedulable,
	}, err
}
