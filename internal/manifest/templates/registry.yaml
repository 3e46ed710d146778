apiVersion: v1
kind: Secret
metadata:
  namespace: openshift-image-registry
  name: image-registry-private-configuration-user
data:
  REGISTRY_STORAGE_AZURE_ACCOUNTKEY: {{base64 .Key}}
---
apiVersion: imageregistry.operator.openshift.io/v1
kind: Config
metadata:
  name: cluster
spec:
  managementState: Managed
  replicas: {{.Replicas}}
  # Clients outside the site may neither reach nor trust the stamp's blob host.
  disableRedirect: true
  storage:
    managementState: Unmanaged
    azure:
      accountName: {{json .Account}}
      container: {{json .Container}}
      # With a named account the operator does not fill this in, and would go to public Azure.
      cloudName: AzureStackCloud
