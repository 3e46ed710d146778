# The cluster version operator reads every ConfigMap with this label, so ours can stand beside oc-mirror's own.
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: openshift-config-managed
  name: {{.Name}}
  labels:
    release.openshift.io/verification-signatures: ""
binaryData: {{json .Data}}
