package guest

import (
	"crypto/md5"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
)

// openPorts writes the cloud controller's one security rule for the router. The rule is named after a digest
// of its protocol, source and ports (openshift/cloud-provider-azure, pkg/provider/securitygroup).
func (c controllers) openPorts(session cloudSession, address string) error {
	var ports []string
	for _, port := range routerPorts {
		ports = append(ports, strconv.Itoa(port))
	}
	slices.Sort(ports)
	live := arm.Get[*arm.NSG](c.stamp.Cloud, session.nsgID)
	if opensAll(live, address, ports) {
		return nil
	}
	name := fmt.Sprintf("k8s-azure-lb_allow_IPv4_%x", md5.Sum([]byte("Tcp_Internet_"+strings.Join(ports, ","))))
	nsg := arm.Clone(live)
	rules := slices.DeleteFunc(nsg.Properties.SecurityRules, func(r arm.Part[arm.SecurityRule]) bool { return r.Name == name })
	priority := 500
	for slices.ContainsFunc(rules, func(r arm.Part[arm.SecurityRule]) bool { return r.Properties.Priority == priority }) {
		priority++
	}
	rules = append(rules, arm.Part[arm.SecurityRule]{Name: name, Properties: arm.SecurityRule{
		Protocol:            "Tcp",
		Access:              "Allow",
		Direction:           "Inbound",
		Priority:            priority,
		Source:              "Internet",
		SourcePorts:         "*",
		DestinationAddress:  address,
		DestinationPortList: ports,
	}})
	nsg.Properties.SecurityRules = rules
	return c.write(session.grants, nsg.ID, nsg)
}

// opensAll does not go by name, since a saved stamp may have a rule for each port.
func opensAll(nsg *arm.NSG, address string, ports []string) bool {
	for _, port := range ports {
		opens := func(part arm.Part[arm.SecurityRule]) bool {
			r := part.Properties
			return r.Access == "Allow" && slices.Contains(r.Destinations(), address) && slices.Contains(r.Ports(), port)
		}
		if !slices.ContainsFunc(nsg.Properties.SecurityRules, opens) {
			return false
		}
	}
	return true
}
