name: openshift-azurestack
description: OpenShift on Azure Stack Hub
runtime:
  name: go
  options:
    binary: bin/openshift-azurestack
# The stock plugins cannot drive a stamp, and a disconnected site cannot download them.
plugins:
  providers:
    - name: azure-native
      path: bin
    - name: tls
      path: bin
    - name: openshift
      path: bin
config:
  pulumi:disable-default-providers:
    value: ["*"]
