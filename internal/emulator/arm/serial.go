package arm

import (
	"time"

	"github.com/google/uuid"
)

// Unique is embedded in the properties of a network resource.
type Unique struct {
	ResourceGUID string `json:"resourceGuid,omitempty"`
}

// creationTimeFormat has the seven decimals that the storage provider sends.
const creationTimeFormat = "2006-01-02T15:04:05.0000000Z"

// Serial returns what tells a resource from an earlier one of the same name, or "" if its type has no such field.
func Serial(r Resource) string {
	if field := serialField(r); field != nil {
		return *field
	}
	return ""
}

func serialField(r Resource) *string {
	switch r := r.(type) {
	case *VNet:
		return &r.Properties.ResourceGUID
	case *NSG:
		return &r.Properties.ResourceGUID
	case *PublicIP:
		return &r.Properties.ResourceGUID
	case *Balancer:
		return &r.Properties.ResourceGUID
	case *NIC:
		return &r.Properties.ResourceGUID
	case *VM:
		return &r.Properties.VMID
	case *Disk:
		return &r.Properties.UniqueID
	case *Snapshot:
		return &r.Properties.UniqueID
	case *Account:
		return &r.Properties.CreationTime
	}
	return nil
}

// assignSerial overrules what the client sent. Old is nil on create.
func assignSerial(r, old Resource) {
	field := serialField(r)
	_, isAccount := r.(*Account)
	switch {
	case field == nil:
	case old != nil:
		*field = Serial(old)
	case isAccount:
		*field = time.Now().UTC().Format(creationTimeFormat)
	default:
		*field = uuid.NewString()
	}
}

// restoreSerial gives one to a resource that was saved without, and the same one at every start.
func restoreSerial(r Resource) {
	field := serialField(r)
	_, isAccount := r.(*Account)
	switch {
	case field == nil || *field != "":
	case isAccount:
		*field = time.Unix(0, 0).UTC().Format(creationTimeFormat)
	default:
		*field = uuid.NewSHA1(uuid.NameSpaceURL, []byte(key(r.Meta().ID))).String()
	}
}
