package main

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/fake"
	cloudprovider "k8s.io/cloud-provider"
	"sigs.k8s.io/cloud-provider-azure/pkg/provider"
	azureconfig "sigs.k8s.io/cloud-provider-azure/pkg/provider/config"
)

// report is what the controller would write to the Kubernetes API.
type report struct {
	// Nodes is keyed by name.
	Nodes        map[string]*cloudprovider.InstanceMetadata
	LoadBalancer *corev1.LoadBalancerStatus
}

// clientBuilder hands out one client. The provider calls no other method.
type clientBuilder struct {
	cloudprovider.ControllerClientBuilder
	client kubernetes.Interface
}

func (b clientBuilder) ClientOrDie(string) kubernetes.Interface { return b.client }

// reconcile calls the provider as Kubernetes' node and service controllers do.
func (c cluster) reconcile(ctx context.Context, config *azureconfig.Config) (*report, error) {
	cloud, err := c.start(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("starting: %w", err)
	}
	result := &report{Nodes: map[string]*cloudprovider.InstanceMetadata{}}
	for _, node := range c.Nodes {
		// A kubelet registers with nothing but its name.
		registered := &corev1.Node{ObjectMeta: node.ObjectMeta}
		result.Nodes[node.Name], err = cloud.InstanceMetadata(ctx, registered)
		if err != nil {
			return nil, fmt.Errorf("node %s: %w", node.Name, err)
		}
	}
	result.LoadBalancer, err = cloud.EnsureLoadBalancer(ctx, c.InfraID, c.Service, c.Nodes)
	if err != nil {
		return nil, fmt.Errorf("service %s: %w", c.Service.Name, err)
	}
	return result, nil
}

// start gives the provider an in-memory Kubernetes API, for its informers, events and lock.
func (c cluster) start(ctx context.Context, config *azureconfig.Config) (*provider.Cloud, error) {
	objects := []runtime.Object{c.Service}
	for _, node := range c.Nodes {
		objects = append(objects, node)
	}
	builder := clientBuilder{client: fake.NewClientset(objects...)}
	created, err := provider.NewCloud(ctx, builder, config, true)
	if err != nil {
		return nil, err
	}
	cloud := created.(*provider.Cloud)
	cloud.Initialize(builder, ctx.Done())
	factory := informers.NewSharedInformerFactory(builder.client, 0)
	cloud.SetInformers(factory)
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	return cloud, nil
}
