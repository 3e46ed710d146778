# The site's DNS is someone else's. Hand them the output dnsRecords; the cluster does not wait for them.
config:
  openshift-azurestack:stamp:
    region: east
    domain: stamp.example.com
    caBundleFile: ca.pem
  openshift-azurestack:cluster:
    name: prod
    baseDomain: example.com
    pullSecretFile: pull-secret.json
  openshift-azurestack:dns:
    mode: node
    forwarders:
      corp.example.com: [192.0.2.53]
    overrides:
      git.example.com: 192.0.2.80
  openshift-azurestack:workers:
    - name: worker
