apiVersion: v1
kind: ConfigMap
metadata:
  namespace: openshift-config
  name: user-ca-bundle
data:
  ca-bundle.crt: {{json .}}
