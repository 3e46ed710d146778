package armtype

import "github.com/openshift-azurestack/openshift-azurestack/internal/property"

const allocationMethod = "privateIPAllocationMethod"

// isPin reports whether a field holds fast an address that we left to the stamp. The address is still the one
// that the stamp chose, so that is no drift, and no update undoes it. A master's address is pinned before it is stopped.
func isPin(field string, live, wanted any) bool {
	return field == allocationMethod && wanted == "Dynamic" && live == "Static"
}

// Pinned returns the request that makes a live NIC's addresses static, and reports whether one is not yet.
func Pinned(nic property.Map) (body property.Map, changed bool) {
	body, _ = Named(NIC).shape.mergeObject(nic, nil, object{properties: object{}}).(object)
	configurations, _ := property.Lookup(body, properties+".ipConfigurations").([]any)
	for _, configuration := range configurations {
		fields, _ := property.Lookup(configuration, properties).(object)
		if fields != nil && fields[allocationMethod] != "Static" {
			fields[allocationMethod] = "Static"
			changed = true
		}
	}
	return body, changed
}
