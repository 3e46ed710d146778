apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 99-{{.Role}}-{{.Suffix}}
  labels:
    machineconfiguration.openshift.io/role: {{.Role}}
spec:
  config: {{json .Config}}
