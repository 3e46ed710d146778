apiVersion: v1
kind: Secret
# No type: that is Opaque before 4.19 and TLS from then on, and cannot change.
metadata:
  namespace: openshift-machine-config-operator
  name: machine-config-server-tls
data:
  tls.crt: {{base64 .Certificate}}
  tls.key: {{base64 .Key}}
