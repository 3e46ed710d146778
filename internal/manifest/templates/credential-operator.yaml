apiVersion: v1
kind: ConfigMap
metadata:
  namespace: openshift-cloud-credential-operator
  name: cloud-credential-operator-config
  annotations:
    release.openshift.io/create-only: "true"
data:
  disabled: "true"
