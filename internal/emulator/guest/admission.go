package guest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kubejson "sigs.k8s.io/json"
)

// decodeObject reads a body as the API server does, with letter case. It
// refuses an unknown field if it is strict, and otherwise drops it.
func decodeObject(r resource, body []byte, strict bool) (object metav1.Object, pruned []byte, _ error) {
	if r.schema == nil {
		object = &named{}
		return object, body, json.Unmarshal(body, object)
	}
	object, _ = reflect.TypeAssert[metav1.Object](reflect.New(r.schema))
	unknown, err := kubejson.UnmarshalStrict(body, object)
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("cannot be handled as a %s: %w", r.kind, err)
	case len(unknown) == 0:
		return object, body, nil
	case strict:
		return nil, nil, fmt.Errorf("strict decoding error: %w", errors.Join(unknown...))
	}
	pruned, err = json.Marshal(object)
	return object, pruned, err
}

// validate makes the checks of the API server and of OpenShift's webhooks that
// bear on what the product writes. Stored is the object's former JSON, or nil.
func validate(object metav1.Object, stored []byte) error {
	problems := validation.ValidateAnnotations(object.GetAnnotations(), field.NewPath("metadata", "annotations"))
	if err := problems.ToAggregate(); err != nil {
		return err
	}
	if _, err := labels.ValidatedSelectorFromSet(object.GetLabels()); err != nil {
		return err
	}
	switch next := object.(type) {
	case *corev1.Secret:
		return validateSecret(next, former[corev1.Secret](stored))
	case *storagev1.StorageClass:
		if old := former[storagev1.StorageClass](stored); old != nil && !reflect.DeepEqual(old.Parameters, next.Parameters) {
			return errors.New("parameters: Forbidden: updates to parameters are forbidden")
		}
	case *machinev1.MachineSet:
		return validateMachineSet(next, former[machinev1.MachineSet](stored))
	case *configv1.ClusterVersion:
		// A rule of the CRD.
		if update := next.Spec.DesiredUpdate; update != nil && update.Architecture != "" && update.Image != "" {
			return errors.New("spec.desiredUpdate: cannot set both Architecture and Image")
		}
	}
	return nil
}

func former[T any](stored []byte) (object *T) {
	_ = json.Unmarshal(stored, &object) // absent, it stays nil
	return object
}

// validateSecret follows ValidateSecret and ValidateSecretUpdate in Kubernetes' pkg/apis/core/validation.
func validateSecret(next, old *corev1.Secret) error {
	typeOf := func(s *corev1.Secret) corev1.SecretType { return cmp.Or(s.Type, corev1.SecretTypeOpaque) }
	switch {
	case old != nil && typeOf(old) != typeOf(next):
		return fmt.Errorf("type: Invalid value: %q: field is immutable", next.Type)
	case next.Type == corev1.SecretTypeTLS && (next.Data[corev1.TLSCertKey] == nil || next.Data[corev1.TLSPrivateKeyKey] == nil):
		return errors.New("data[tls.crt], data[tls.key]: Required value")
	case next.Type == corev1.SecretTypeDockerConfigJson && !json.Valid(bytes.TrimSpace(next.Data[corev1.DockerConfigJsonKey])):
		return errors.New(`data[.dockerconfigjson]: Invalid value: "<secret contents redacted>"`)
	}
	return nil
}

// validateMachineSet follows machine-api-operator's pkg/webhooks.
func validateMachineSet(next, old *machinev1.MachineSet) error {
	selector, err := metav1.LabelSelectorAsSelector(&next.Spec.Selector)
	switch {
	case err != nil:
		return err
	case old != nil && !reflect.DeepEqual(old.Spec.Selector, next.Spec.Selector):
		return errors.New("spec.selector: Forbidden: selector is immutable")
	case !selector.Matches(labels.Set(next.Spec.Template.Labels)):
		return errors.New("spec.template.metadata.labels: the selector does not match them")
	}
	spec, err := providerSpecOf(next.Spec.Template.Spec)
	switch {
	case err != nil:
		return err
	case (spec.Vnet == "") != (spec.Subnet == ""):
		return errors.New("providerSpec: vnet and subnet go together")
	case spec.OSDisk.DiskSizeGB <= 0:
		return errors.New("providerSpec.osDisk.diskSizeGB: must be greater than zero")
	}
	for i, disk := range spec.DataDisks {
		repeats := slices.ContainsFunc(spec.DataDisks[:i], func(other machinev1.DataDisk) bool {
			return other.Lun == disk.Lun || other.NameSuffix == disk.NameSuffix
		})
		if repeats || disk.NameSuffix == "" || disk.DiskSizeGB < 4 || disk.Lun < 0 || disk.Lun > 63 || disk.DeletionPolicy == "" {
			return fmt.Errorf("providerSpec.dataDisks[%d]: needs a suffix and a LUN of its own, 4 GB or more, and a deletionPolicy", i)
		}
	}
	return nil
}

// providerSpecOf takes an unknown field as an error, where the webhook warns and then drops it.
func providerSpecOf(machine machinev1.MachineSpec) (spec machinev1.AzureMachineProviderSpec, _ error) {
	if machine.ProviderSpec.Value == nil {
		return spec, errors.New("providerSpec.value: a value must be provided")
	}
	unknown, err := kubejson.UnmarshalStrict(machine.ProviderSpec.Value.Raw, &spec)
	if err := errors.Join(append(unknown, err)...); err != nil {
		return spec, fmt.Errorf("providerSpec.value: %w", err)
	}
	spec.UserDataSecret = cmp.Or(spec.UserDataSecret, &corev1.SecretReference{Name: "worker-user-data"})
	return spec, nil
}
