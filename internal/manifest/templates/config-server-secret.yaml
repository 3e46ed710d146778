apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  namespace: openshift-machine-config-operator
  name: machine-config-server-tls
data:
  tls.crt: {{base64 .Certificate}}
  tls.key: {{base64 .Key}}
