package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
)

const (
	operatorsPath = "/apis/config.openshift.io/v1/clusteroperators"
)

// conditioned is any of OpenShift's objects that report by conditions.
type conditioned struct {
	Metadata metav1.ObjectMeta
	Status   struct {
		Conditions []metav1.Condition
	}
}

func (o conditioned) is(condition string) bool {
	return meta.IsStatusConditionTrue(o.Status.Conditions, condition)
}

func (o conditioned) message(condition string) string {
	if found := meta.FindStatusCondition(o.Status.Conditions, condition); found != nil {
		return oneLine(found.Message)
	}
	return ""
}

func oneLine(message string) string { return strings.Join(strings.Fields(message), " ") }

// Answers returns nil once an API server replies.
func (c *Client) Answers(ctx context.Context) error {
	_, err := get[version.Info](ctx, c, "/version")
	return err
}

// Bootstrapped returns nil once the bootstrap machine reports its work done.
func (c *Client) Bootstrapped(ctx context.Context) error {
	report, err := get[corev1.ConfigMap](ctx, c, "/api/v1/namespaces/kube-system/configmaps/bootstrap")
	if apierrors.IsNotFound(err) || err == nil && report.Data["status"] != "complete" {
		return errors.New("kube-system/bootstrap is not complete")
	}
	return err
}

// EtcdLeftBootstrap returns nil once removing the bootstrap machine cannot cost the quorum.
func (c *Client) EtcdLeftBootstrap(ctx context.Context) error {
	etcd, err := get[conditioned](ctx, c, "/apis/operator.openshift.io/v1/etcds/cluster")
	if err == nil && !etcd.is("EtcdBootstrapMemberRemoved") {
		return errors.New("etcd still has the bootstrap member")
	}
	return err
}

// AilingOperators describes each operator that is degraded or unavailable.
func (c *Client) AilingOperators(ctx context.Context) (lines []string, _ error) {
	operators, err := get[struct{ Items []conditioned }](ctx, c, operatorsPath)
	for _, o := range operators.Items {
		if o.is("Degraded") {
			lines = append(lines, fmt.Sprintf("operator %s is degraded: %s", o.Metadata.Name, o.message("Degraded")))
		} else if !o.is("Available") {
			lines = append(lines, fmt.Sprintf("operator %s is unavailable: %s", o.Metadata.Name, o.message("Available")))
		}
	}
	return lines, err
}

// IngressAddress returns the default router's address, or "" if it has no balancer.
func (c *Client) IngressAddress(ctx context.Context) (string, error) {
	router, err := get[corev1.Service](ctx, c, "/api/v1/namespaces/openshift-ingress/services/router-default")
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

// TrustIngress adds the router's CA to a kubeconfig, as the installer does at its end.
func (c *Client) TrustIngress(ctx context.Context, kubeconfig string) (string, error) {
	bundle, err := get[corev1.ConfigMap](ctx, c, "/api/v1/namespaces/openshift-config-managed/configmaps/default-ingress-cert")
	if apierrors.IsNotFound(err) {
		return kubeconfig, nil
	}
	if err != nil {
		return "", err
	}
	config, err := clientcmd.Load([]byte(kubeconfig))
	if err != nil {
		return "", errors.New("the installer's kubeconfig is unreadable")
	}
	for _, cluster := range config.Clusters {
		cluster.CertificateAuthorityData = append([]byte(bundle.Data["ca-bundle.crt"]+"\n"), cluster.CertificateAuthorityData...)
	}
	edited, err := clientcmd.Write(*config)
	return string(edited), err
}

// Placement returns what the cluster has decided about its own pods.
func (c *Client) Placement(ctx context.Context) (spec.Placement, error) {
	infrastructure, err := get[configv1.Infrastructure](ctx, c, "/apis/config.openshift.io/v1/infrastructures/cluster")
	if err != nil {
		return spec.Placement{}, err
	}
	scheduler, err := get[configv1.Scheduler](ctx, c, "/apis/config.openshift.io/v1/schedulers/cluster")
	return spec.Placement{
		Pairs:              infrastructure.Status.InfrastructureTopology != configv1.SingleReplicaTopologyMode,
		MastersSchedulable: scheduler.Spec.MastersSchedulable,
	}, err
}
