apiVersion: operator.openshift.io/v1
kind: IngressController
metadata:
  namespace: openshift-ingress-operator
  name: default
spec:
  nodePlacement:
    nodeSelector: {{with .Selector}}{matchLabels: {{json .}}}{{else}}null{{end}}
    tolerations: {{json .Tolerations}}
