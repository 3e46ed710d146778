apiVersion: v1
kind: Secret
metadata:
  namespace: {{.Namespace}}
  name: {{.Name}}
data:
  azure_subscription_id: {{base64 .Cluster.Deployer.SubscriptionID}}
  azure_tenant_id: {{base64 .TenantID}}
  azure_client_id: {{base64 .ClientID}}
  azure_client_secret: {{base64 .Secret}}
  azure_resource_prefix: {{base64 .Cluster.InfraID}}
  azure_resourcegroup: {{base64 .Cluster.ResourceGroup}}
  azure_region: {{base64 .Cluster.Stamp.Region}}
