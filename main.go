// Command openshift-azurestack is the Pulumi program that installs OpenShift on Azure Stack Hub.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/stacks"
)

func main() { pulumi.Run(stacks.Run) }
