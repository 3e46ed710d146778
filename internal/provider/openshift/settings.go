package openshift

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
)

const (
	rolloutTimeout = "timeouts.rollout"
	// pointerKey stands, among the digests, for the host in the cluster's pointer configs.
	pointerKey = "pointerHost"
	// glance bounds a look at the cluster during a preview, which must work without it.
	glance = 10 * time.Second
)

type settingsStep = provider.Step[spec.ClusterSettings, spec.ClusterSettingsState]

// settings writes only the objects whose digests have changed since they were
// last applied, so it never undoes an administrator's edit to another. The
// digests also show a secret that changed in the environment, and no input does.
func (cs *clusters) settings() provider.Resource {
	return provider.Typed[spec.ClusterSettings, spec.ClusterSettingsState]{
		Updates:   []string{"settings", "configServer"},
		Secrets:   []string{"applied"},
		OnCreate:  cs.applySettings,
		OnUpdate:  cs.applySettings,
		OnDiff:    cs.diffSettings,
		OnPreview: cs.previewSettings,
	}
}

func (cs *clusters) diffSettings(ctx context.Context, s settingsStep) (*provider.Change, error) {
	if losesLastWorker(s) {
		s.Warn("workers: with none left, the masters become schedulable before the last is drained, and stay so")
	}
	differs := cs.settingsDiffer(ctx, s)
	if version := cs.abandonedUpdate(ctx, s); version != "" {
		s.Warn("an interrupted run left its request for " + version + " waiting; `up` withdraws that first")
		return &provider.Change{Path: "settings"}, nil
	}
	if losesLastWorker(s) {
		return &provider.Change{Path: "topology"}, nil
	}
	if differs {
		return &provider.Change{Path: "settings"}, nil
	}
	return nil, nil
}

// settingsDiffer also says what becomes of the cluster's principal and CAs.
func (cs *clusters) settingsDiffer(ctx context.Context, s settingsStep) bool {
	ctx, cancel := context.WithTimeout(ctx, glance)
	defer cancel()
	wanted, err := cs.wanted(ctx, s, func(read func(context.Context) error) error { return read(ctx) })
	if err != nil {
		s.Warn("could not compare the cluster's settings: " + err.Error())
		// A new secret must not pass for applied because the cluster was slow to answer. The update waits for it.
		return errors.Is(err, errNotRead)
	}
	cs.warnOnce(s, wanted.notes...)
	return !maps.Equal(wanted.digests, s.Out.Applied)
}

// previewSettings gives a forced replacement, which has no Diff, the same warnings.
func (cs *clusters) previewSettings(ctx context.Context, s settingsStep) (spec.ClusterSettingsState, error) {
	if !s.Creating() {
		return s.Out, nil
	}
	live, err := isLive(ctx, s.Call, s.In.ResourceGroup, s.In.InfraID)
	if live {
		cs.settingsDiffer(ctx, s)
	}
	return s.Out, err
}

// warnOnce keeps an update from repeating its Diff.
func (cs *clusters) warnOnce(s settingsStep, lines ...string) {
	for _, line := range lines {
		if _, said := cs.warned.LoadOrStore(s.URN+line, true); !said {
			s.Warn(line)
		}
	}
}

// abandonedUpdate is looked for here, since every other change to the cluster comes after this resource's.
// It says nothing of a cluster that does not answer, which ClusterReady reports.
func (cs *clusters) abandonedUpdate(ctx context.Context, s settingsStep) string {
	api, err := cs.client(s.In.API)
	if err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, glance)
	defer cancel()
	version, _ := api.Abandoned(ctx)
	return version
}

func (cs *clusters) applySettings(ctx context.Context, s settingsStep) (state spec.ClusterSettingsState, _ error) {
	api, wait, err := cs.waitOn(s.Call, s.In.API, rolloutTimeout, s.In.Timeout)
	if err != nil {
		return state, err
	}
	if err := api.WithdrawAbandoned(ctx, wait); err != nil {
		return state, err
	}
	wanted, err := cs.wanted(ctx, s, func(read func(context.Context) error) error {
		return wait.For(ctx, "the cluster's principal and CAs", read)
	})
	if err != nil {
		return state, err
	}
	cs.warnOnce(s, wanted.notes...)
	applied, digests := wanted.applied, wanted.digests
	change := cluster.Change{Resumed: !s.Creating()}
	var zoneOff []manifest.Object
	for _, o := range wanted.objects {
		switch {
		case applied[o.Path()] == digests[o.Path()]:
		case o.Kind == "DNS" && s.In.Settings.ZoneID == "":
			zoneOff = append(zoneOff, o) // not before every node answers for the names itself
		default:
			change.Apply = append(change.Apply, o)
		}
	}
	if losesLastWorker(s) {
		scheduler, err := manifest.SchedulableMasters()
		if err != nil {
			return state, err
		}
		change.Apply = append(change.Apply, scheduler)
	}
	if change.Retire, err = retired(ctx, s, api, applied, digests); err != nil {
		return state, err
	}
	if applied[pointerKey] != digests[pointerKey] {
		change.PointerHost = s.In.ConfigServer.Host
	}
	err = api.Roll(ctx, wait, change)
	if err == nil && len(zoneOff) > 0 {
		err = leaveZone(ctx, s, api, wait, zoneOff)
	}
	return spec.ClusterSettingsState{Applied: digests, CAs: wanted.cas}, withFindings(ctx, s.Call, err, api)
}

// losesLastWorker says that the last drain would never end, unless the masters take the pods.
func losesLastWorker(s settingsStep) bool {
	return s.Old.Topology.WorkerCount() > 0 && s.In.Topology.WorkerCount() == 0
}

// retired lists the objects that we applied and no longer want. The trust bundle is among them only while it is as we wrote it.
func retired(ctx context.Context, s settingsStep, api *cluster.Client, applied, wanted map[string]string) (paths []string, _ error) {
	for _, path := range slices.Sorted(maps.Keys(applied)) {
		if wanted[path] == "" {
			paths = append(paths, path)
		}
	}
	i := slices.Index(paths, cluster.TrustBundlePath)
	if i < 0 {
		return paths, nil
	}
	certificates, err := api.TrustBundle(ctx)
	if err != nil {
		return nil, err
	}
	live, err := manifest.TrustBundle(certificates)
	if err != nil || certificates == "" || live.Digest() == applied[cluster.TrustBundlePath] {
		return paths, err
	}
	s.Warn("the nodes go on trusting the CAs in openshift-config/user-ca-bundle, since somebody else has edited it; remove ours from it by hand")
	return slices.Delete(paths, i, i+1), nil
}

// leaveZone stops the ingress operator's DNS management, and removes the record that it leaves behind.
func leaveZone(ctx context.Context, s settingsStep, api *cluster.Client, wait *cluster.Wait, dns []manifest.Object) error {
	c, err := s.Stamp(ctx)
	if err != nil {
		return err
	}
	if err := api.Roll(ctx, wait, cluster.Change{Apply: dns}); err != nil || s.Old.Settings.ZoneID == "" {
		return err
	}
	return sweep.Records(ctx, c, s.Old.Settings.ZoneID, sweep.Claim{Cluster: names.Cluster(s.In.InfraID)}, true)
}
