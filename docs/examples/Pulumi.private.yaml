# No inbound public address, in a VNet that the site already routes to.
config:
  openshift-azurestack:stamp:
    region: east
    domain: stamp.example.com
    caBundleFile: ca.pem
  openshift-azurestack:cluster:
    name: prod
    baseDomain: example.com
    pullSecretFile: pull-secret.json
    publish: Internal
  openshift-azurestack:network:
    machineCidr: 10.20.0.0/22
    existing:
      resourceGroup: network
      virtualNetwork: site
      masterSubnet: masters
      workerSubnet: workers
  openshift-azurestack:dns:
    mode: node
  openshift-azurestack:workers:
    - name: worker
