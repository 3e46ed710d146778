apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  namespace: openshift-machine-api
  name: {{json .Name}}
  labels:
    machine.openshift.io/cluster-api-cluster: {{json .InfraID}}
spec:
  replicas: {{.Pool.Replicas}}
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: {{json .InfraID}}
      machine.openshift.io/cluster-api-machineset: {{json .Name}}
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: {{json .InfraID}}
        machine.openshift.io/cluster-api-machineset: {{json .Name}}
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machine-type: worker
    spec:
      metadata:
        labels: {{json .NodeLabels}}
      taints: {{json .NodeTaints}}
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AzureMachineProviderSpec
          credentialsSecret: {namespace: openshift-machine-api, name: azure-cloud-credentials}
          userDataSecret: {name: worker-user-data}
          location: {{json .Region}}
          resourceGroup: {{json .ResourceGroup}}
          availabilitySet: {{json .Set}}
          vmSize: {{json .Pool.VMSize}}
          image:
            resourceID: {{json .Image}}
          osDisk:
            osType: Linux
            diskSizeGB: {{.Pool.DiskSizeGB}}
            managedDisk:
              storageAccountType: {{json .Pool.DiskType}}
          networkResourceGroup: {{json .NetworkGroup}}
          vnet: {{json .VNet}}
          subnet: {{json .Subnet}}
          # The cluster's webhook drops an empty value, which would then look like a change.
          securityGroup: {{with .Group}}{{json .}}{{else}}null{{end}}
          publicLoadBalancer: {{with .Balancer}}{{json .}}{{else}}null{{end}}
          publicIP: false
