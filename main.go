// Command openshift-azurestack is the Pulumi program that installs OpenShift on Azure Stack Hub.
package main

import "github.com/openshift-azurestack/openshift-azurestack/stacks"

func main() { stacks.Main() }
