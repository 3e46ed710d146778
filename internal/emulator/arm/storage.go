package arm

import (
	"encoding/base64"
	"slices"
	"strings"
)

// Disk and account SKUs.
const (
	standard = "Standard_LRS"
	premium  = "Premium_LRS"
)

// Group is a resource group.
type Group struct {
	Envelope
	Properties Provisioned `json:"properties"`
}

func (g *Group) state() *string              { return &g.Properties.ProvisioningState }
func (*Group) admit(*Cloud, Resource) *Error { return nil }

// Account is a storage account.
type Account struct {
	Envelope
	SKU        SKU    `json:"sku"`
	Kind       string `json:"kind"`
	Properties struct {
		Provisioned
		CreationTime     string            `json:"creationTime,omitempty"`
		HTTPSOnly        bool              `json:"supportsHttpsTrafficOnly"`
		PrimaryEndpoints map[string]string `json:"primaryEndpoints,omitempty"`
	} `json:"properties"`
}

func (a *Account) state() *string { return &a.Properties.ProvisioningState }

func (a *Account) admit(c *Cloud, old Resource) *Error {
	switch {
	case a.Kind != "Storage" || a.SKU.Name != standard && a.SKU.Name != premium:
		return invalid("A stamp has only kind Storage, with SKU %s or %s.", standard, premium)
	case old == nil && c.account(a.Name) != nil:
		return conflict("StorageAccountAlreadyTaken", "The storage account named %s is already taken.", a.Name)
	}
	a.Properties.PrimaryEndpoints = map[string]string{}
	for _, service := range []string{"blob", "queue", "table"} {
		a.Properties.PrimaryEndpoints[service] = "https://" + a.Name + "." + service + "." + c.host.Suffix + "/"
	}
	c.host.Blobs.Key(a.Name)
	return nil
}

func (a *Account) finalize(c *Cloud) { c.host.Blobs.Drop(a.Name) }

func (a *Account) keys(c *Cloud) map[string][]map[string]string {
	value := base64.StdEncoding.EncodeToString(c.host.Blobs.Key(a.Name))
	return map[string][]map[string]string{"keys": {{"keyName": "key1", "permissions": "FULL", "value": value}}}
}

func (c *Cloud) account(name string) *Account {
	accounts := All[*Account](c)
	if i := slices.IndexFunc(accounts, func(a *Account) bool { return strings.EqualFold(a.Name, name) }); i >= 0 {
		return accounts[i]
	}
	return nil
}
