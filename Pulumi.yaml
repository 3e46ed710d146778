name: openshift-azurestack
description: OpenShift on Azure Stack Hub
# Older versions can damage the state in `up --refresh`, or cannot open a bucket.
requiredPulumiVersion: ">=3.246.0"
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
