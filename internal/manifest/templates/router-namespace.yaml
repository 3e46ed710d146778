apiVersion: v1
kind: Namespace
metadata:
  name: openshift-ingress
  annotations:
    openshift.io/node-selector: ""
  labels:
    name: openshift-ingress
    network.openshift.io/policy-group: ingress
    policy-group.network.openshift.io/ingress: ""
    openshift.io/cluster-monitoring: "true"
