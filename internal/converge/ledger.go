package converge

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// Ledger holds a Record of each object that we keep, by its ID.
// It is stored as a Secret, since the digest of a weak password would give that away.
type Ledger map[string]Record

// Record is what cannot be seen in an object itself. Clusters hold it, so its fields keep their meaning.
type Record struct {
	kube.Key
	// Digest is that of what we last wrote and saw through. It is empty while a change is under way.
	Digest string `json:"digest,omitempty"`
	// Entries names what we have put in an object that others add to.
	Entries []string `json:"entries,omitempty"`
	// Created says that the object was not there before us. UID, once known, tells it from a successor of the same name.
	Created bool      `json:"created,omitempty"`
	UID     types.UID `json:"uid,omitempty"`
}

func (r Record) exists() bool { return r.Name != "" }

func (r Record) isUnfinished() bool { return r.exists() && r.Digest == "" }

func (r Record) equal(other Record) bool {
	return r.Key == other.Key && r.Digest == other.Digest && slices.Equal(r.Entries, other.Entries) && r.Created == other.Created && r.UID == other.UID
}

const ledgerKey = "ledger.json"

// LedgerSecret is where the ledger of a name is kept.
func LedgerSecret(name string) kube.Ref[corev1.Secret] {
	return kube.Secrets.In(kube.RecordsNamespace).Named("azurestack-ledger-" + name)
}

// readLedger returns nil if the cluster has none.
func readLedger(ctx context.Context, api *cluster.Client, name string) (Ledger, error) {
	document, err := api.Read(ctx, LedgerSecret(name).Key)
	if err != nil || document == nil {
		return nil, err
	}
	var secret corev1.Secret
	var records []Record
	if json.Unmarshal(document, &secret) != nil || json.Unmarshal(secret.Data[ledgerKey], &records) != nil {
		return nil, cluster.RefusedError(fmt.Sprintf("%s is unreadable; delete it, and `up` writes it anew", LedgerSecret(name)))
	}
	ledger := Ledger{}
	for _, record := range records {
		ledger[record.ID()] = record
	}
	return ledger, nil
}

func (p *Plan) save(ctx context.Context, wait *cluster.Wait, ledger Ledger) error {
	return wait.For(ctx, "our record in the cluster", func(ctx context.Context) error { return p.store(ctx, ledger) })
}

func (p *Plan) store(ctx context.Context, ledger Ledger) error {
	records := []Record{}
	for _, id := range slices.Sorted(maps.Keys(ledger)) {
		records = append(records, ledger[id])
	}
	document, err := json.Marshal(records)
	if err != nil {
		return err
	}
	secret, err := manifest.SecretHolding(LedgerSecret(p.name), ledgerKey, document)
	if err != nil {
		return err
	}
	_, err = p.api.Apply(ctx, secret)
	return err
}
