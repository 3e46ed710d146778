# The way out is a proxy that signs with its own CA. Set HTTPS_PROXY and NO_PROXY for this machine too.
config:
  openshift-azurestack:stamp:
    region: east
    domain: stamp.example.com
  openshift-azurestack:cluster:
    name: prod
    baseDomain: example.com
    pullSecretFile: pull-secret.json
    proxy:
      httpProxy: http://proxy.example.com:3128
      httpsProxy: http://proxy.example.com:3128
      noProxy: [.corp.example.com]
      caBundleFile: ca.pem
  openshift-azurestack:workers:
    - name: worker
