apiVersion: config.openshift.io/v1
kind: Proxy
metadata:
  name: cluster
spec:
  httpProxy: {{json .Proxy.HTTPProxy}}
  httpsProxy: {{json .Proxy.HTTPSProxy}}
  noProxy: {{json .NoProxy}}
  trustedCA:
    name: "{{if .Trusted}}user-ca-bundle{{end}}"
