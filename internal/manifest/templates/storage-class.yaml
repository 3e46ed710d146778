apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: {{.Name}}
provisioner: disk.csi.azure.com
parameters:
  skuname: {{.SKU}}
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
reclaimPolicy: Delete
