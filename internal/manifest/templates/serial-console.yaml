apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 99-{{.}}-azurestack-console
  labels:
    machineconfiguration.openshift.io/role: {{.}}
spec:
  config:
    ignition:
      version: 3.2.0
  # Naming the serial port alone would blank the screen. The last console gets systemd's messages.
  kernelArguments:
    - console=tty0
    - console=ttyS0,115200n8
