package openshift

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/cluster"
	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

const (
	rolloutTimeout = "timeouts.rollout"
	// pointerKey stands, among the digests, for the host in the cluster's pointer configs.
	pointerKey = "pointerHost"
)

type settingsStep = provider.Step[schema.ClusterSettings, schema.ClusterSettingsState]

// settings writes only the objects whose digests have changed since they were
// last applied, so it never undoes an administrator's edit to another. The
// digests also show a secret that changed in the environment, and no input does.
func (cs *clusters) settings() provider.Resource {
	return provider.Typed[schema.ClusterSettings, schema.ClusterSettingsState]{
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
	ctx, cancel := context.WithTimeout(ctx, previewTimeout)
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
func (cs *clusters) previewSettings(ctx context.Context, s settingsStep) (schema.ClusterSettingsState, error) {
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
	ctx, cancel := context.WithTimeout(ctx, previewTimeout)
	defer cancel()
	version, _ := api.Abandoned(ctx)
	return version
}

func (cs *clusters) applySettings(ctx context.Context, s settingsStep) (state schema.ClusterSettingsState, _ error) {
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
		case o.Key == kube.DNS.Key && s.In.Settings.ZoneID == "":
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
	change.Remove, err = toRemove(ctx, s, api, applied, digests)
	if err != nil {
		return state, err
	}
	if applied[pointerKey] != digests[pointerKey] {
		change.PointerHost = s.In.ConfigServer.Host
	}
	err = api.Roll(ctx, wait, change)
	if err == nil && len(zoneOff) > 0 {
		err = leaveZone(ctx, s, api, wait, zoneOff)
	}
	return schema.ClusterSettingsState{Applied: digests, CAs: wanted.cas}, withFindings(ctx, s.Call, err, api)
}

// losesLastWorker says that the last drain would never end, unless the masters take the pods.
func losesLastWorker(s settingsStep) bool {
	return s.Old.Topology.WorkerCount() > 0 && s.In.Topology.WorkerCount() == 0
}

// toRemove lists the settings that we applied and no longer want, as far as their rows let them go.
func toRemove(ctx context.Context, s settingsStep, api *cluster.Client, applied, wanted map[string]string) (settings []manifest.Setting, _ error) {
	for _, path := range slices.Sorted(maps.Keys(applied)) {
		setting, known := manifest.SettingAt(path)
		if !known || wanted[path] != "" || setting.Removal == manifest.Keep {
			continue
		}
		if setting.Removal == manifest.DeleteIfUnedited {
			edited, err := isEdited(ctx, api, setting, applied[path])
			if err != nil {
				return nil, err
			}
			if edited {
				s.Warn(setting.String() + " stays in force, since somebody else has edited it; remove our part of it by hand")
				continue
			}
		}
		settings = append(settings, setting)
	}
	return settings, nil
}

func isEdited(ctx context.Context, api *cluster.Client, setting manifest.Setting, applied string) (bool, error) {
	live, err := api.Read(ctx, setting.Key)
	if err != nil || live == nil {
		return false, err
	}
	found, err := manifest.FromLive(setting.Key, live)
	return found.Digest() != applied, err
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
