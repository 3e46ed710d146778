package arm

import (
	"net/netip"
	"strings"
)

// Zone is a public DNS zone. A stamp has no other kind.
type Zone struct {
	Envelope
	Properties struct {
		NameServers []string `json:"nameServers"`
	} `json:"properties"`
}

func (*Zone) state() *string { return nil }

func (z *Zone) admit(c *Cloud, old Resource) *Error {
	for _, other := range All[*Zone](c) {
		if old == nil && strings.EqualFold(other.Name, z.Name) {
			return conflict("Conflict", "The zone %s exists already on this stamp.", z.Name)
		}
	}
	z.Properties.NameServers = []string{"azs-ns01." + c.host.Suffix + ".", "azs-ns02." + c.host.Suffix + "."}
	return nil
}

// apexRecords are the two sets that every zone is made with. Their contents are not emulated.
func (z *Zone) apexRecords() (records []Resource) {
	for _, recordType := range []string{"NS", "SOA"} {
		records = append(records, &listed{Envelope: Envelope{ID: z.ID + "/" + recordType + "/@", Name: "@", Type: TypeZone + "/" + recordType}})
	}
	return records
}

// Record is a set of A records.
type Record struct {
	Envelope
	Properties struct {
		TTL      int               `json:"TTL"`
		Metadata map[string]string `json:"metadata,omitempty"`
		FQDN     string            `json:"fqdn,omitempty"`
		ARecords []ARecord         `json:"ARecords"`
	} `json:"properties"`
}

// ARecord is one address.
type ARecord struct {
	IPv4Address string `json:"ipv4Address"`
}

func (*Record) state() *string { return nil }

func (r *Record) admit(c *Cloud, _ Resource) *Error {
	zone := Get[*Zone](c, Owner(r.ID))
	if zone == nil {
		return notFound(Owner(r.ID))
	}
	if len(r.Tags) > 0 || r.Properties.TTL <= 0 || len(r.Properties.ARecords) > 20 {
		return bad("BadRequest", "A record set takes a TTL, no tags and at most 20 records.")
	}
	for _, record := range r.Properties.ARecords {
		if address, err := netip.ParseAddr(record.IPv4Address); err != nil || !address.Is4() {
			return bad("BadRequest", "'%s' is not an IPv4 address.", record.IPv4Address)
		}
	}
	r.Properties.FQDN = r.Name + "." + zone.Name + "."
	return nil
}

// Lookup answers as the stamp's name servers do, from the closest zone.
func (c *Cloud) Lookup(name string) (netip.Addr, bool) {
	var zone *Zone
	for _, z := range All[*Zone](c) {
		if strings.HasSuffix(key(name), "."+key(z.Name)) && (zone == nil || len(z.Name) > len(zone.Name)) {
			zone = z
		}
	}
	if zone == nil {
		return netip.Addr{}, false
	}
	relative := name[:len(name)-len(zone.Name)-1]
	_, parent, _ := strings.Cut(relative, ".")
	for _, candidate := range []string{relative, "*." + parent} {
		if record := Get[*Record](c, zone.ID+"/A/"+candidate); record != nil && len(record.Properties.ARecords) > 0 {
			return netip.MustParseAddr(record.Properties.ARecords[0].IPv4Address), true
		}
	}
	return netip.Addr{}, false
}
