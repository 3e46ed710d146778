apiVersion: config.openshift.io/v1
kind: DNS
metadata:
  name: cluster
spec:
  publicZone: {{with .OperatorZoneID}}{id: {{json .}}}{{else}}null{{end}}
