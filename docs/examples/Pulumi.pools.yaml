# Pools for storage, GPUs and batch work, on a cluster whose boot image follows its upgrades.
config:
  openshift-azurestack:stamp:
    region: east
    domain: stamp.example.com
    caBundleFile: ca.pem
  openshift-azurestack:cluster:
    name: prod
    baseDomain: example.com
    pullSecretFile: pull-secret.json
  openshift-azurestack:network:
    machineCidr: 10.20.0.0/22
    existing:
      resourceGroup: network
      virtualNetwork: site
      masterSubnet: masters
      workerSubnet: workers
  openshift-azurestack:image:
    followCluster: true
  openshift-azurestack:workers:
    - name: worker
      replicas: 6
      maxUnavailable: 2
    - name: storage
      subnet: storage
      dataDisks:
        - lun: 0
          sizeGB: 512
    - name: gpu
      replicas: 2
      vmSize: Standard_NC4as_T4_v3
      taints:
        - key: nvidia.com/gpu
          effect: NoSchedule
    - name: batch
      managedBy: machine-api
      autoscale:
        min: 0
        max: 10
