package installer

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// emptyPullSecret stands in for the real one, which config has checked, and which the installer would quote in a refusal.
const emptyPullSecret = `{"auths":{"registry.invalid":{"auth":""}}}`

var (
	// fieldError starts each refusal, in the form of k8s.io/apimachinery/pkg/util/validation/field.
	fieldError = regexp.MustCompile(`([a-z][\w.\[\]]*): (Invalid value|Required value|Unsupported value|Duplicate value|Forbidden|Too long|Too many)`)
	// passingFault finds a stamp that did not answer, which the installer may report as an invalid value.
	passingFault = regexp.MustCompile(`Internal error|(StatusCode=|RESPONSE )(0|408|429|5\d\d)\b`)
)

// Refusal is a field of install-config.yaml that the installer will not take.
type Refusal struct {
	Field, Reason string
}

// Validate runs `create install-config`, which makes every check that `create manifests`
// begins with, and only reads the stamp. An error means that the installer gave no verdict.
func (i Installer) Validate(ctx context.Context, cluster manifest.Cluster) (_ []Refusal, err error) {
	cluster.PullSecret = emptyPullSecret
	w, err := newWorkspace()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Remove()) }()
	env, err := w.prepare(Request{Cluster: cluster})
	if err != nil {
		return nil, err
	}
	_, err = i.run(ctx, env, "create", "install-config", "--dir", w.assets())
	if failed, ok := errors.AsType[*failure](err); ok {
		if refusals := parseRefusals(failed.message()); len(refusals) > 0 {
			return refusals, nil
		}
	}
	return nil, err
}

// parseRefusals reads one field error, or several as "[first, second]".
func parseRefusals(message string) (refusals []Refusal) {
	if passingFault.MatchString(message) {
		return nil
	}
	starts := fieldError.FindAllStringSubmatchIndex(message, -1)
	if len(starts) > 1 {
		message = strings.TrimSuffix(message, "]")
	}
	for n, match := range starts {
		fieldStart, fieldEnd, reasonStart := match[2], match[3], match[4]
		reasonEnd := len(message)
		if n+1 < len(starts) {
			reasonEnd = starts[n+1][0]
		}
		refusals = append(refusals, Refusal{
			Field:  message[fieldStart:fieldEnd],
			Reason: strings.TrimRight(message[reasonStart:reasonEnd], ", "),
		})
	}
	return refusals
}
