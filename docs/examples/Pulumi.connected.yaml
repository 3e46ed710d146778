# A stamp whose DNS zones resolve from inside its VNets, with the base domain's zone in place.
config:
  openshift-azurestack:stamp:
    region: east
    domain: stamp.example.com
  openshift-azurestack:cluster:
    name: prod
    baseDomain: example.com
    pullSecretFile: pull-secret.json
    protect: true
  openshift-azurestack:dns:
    zoneResourceGroup: dns
  openshift-azurestack:workers:
    - name: worker
      replicas: 3
    - name: infra
      replicas: 2
      role: infra
