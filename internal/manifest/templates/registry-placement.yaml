apiVersion: imageregistry.operator.openshift.io/v1
kind: Config
metadata:
  name: cluster
spec:
  nodeSelector: {{json .Selector}}
  tolerations: {{json .Tolerations}}
