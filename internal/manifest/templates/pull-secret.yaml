apiVersion: v1
kind: Secret
type: kubernetes.io/dockerconfigjson
metadata:
  namespace: openshift-config
  name: pull-secret
data:
  .dockerconfigjson: {{base64 .PullSecret}}
