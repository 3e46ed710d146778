apiVersion: v1
kind: ConfigMap
metadata:
  namespace: openshift-config
  name: admin-acks
data: {{json .}}
