apiVersion: v1
kind: ConfigMap
metadata:
  namespace: openshift-config
  name: admin-acks
  annotations:
    {{.Annotation}}: {{with .Ours}}{{json .}}{{else}}null{{end}}
data: {{json .Data}}
