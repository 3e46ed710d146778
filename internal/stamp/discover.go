package stamp

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Environment is what one ARM endpoint reveals of a stamp.
type Environment struct {
	spec.Endpoints
	ARM string
	// ClockSkew is the stamp's clock less ours. It is nil if the stamp sent no date.
	ClockSkew *time.Duration

	// advertised is what the stamp itself names, whatever the settings put in its place.
	advertised spec.Endpoints
}

// ADFS reports whether the stamp signs in with AD FS, and not with Entra ID.
func (e Environment) ADFS() bool { return isADFS(e.Login) }

func (e Environment) advertisesADFS() bool { return isADFS(e.advertised.Login) }

func isADFS(login string) bool { return strings.EqualFold(path.Base(login), adfsTenant) }

// Now is the time by the stamp's clock.
func (e Environment) Now() time.Time { return time.Now().Add(*cmp.Or(e.ClockSkew, new(time.Duration))) }

func discover(ctx context.Context, client *http.Client, config schema.Stamp) (Environment, error) {
	var metadata struct {
		GraphEndpoint  string `json:"graphEndpoint"`
		Authentication struct {
			LoginEndpoint string   `json:"loginEndpoint"`
			Audiences     []string `json:"audiences"`
		} `json:"authentication"`
	}
	endpoint, err := url.Parse(config.ARMEndpoint)
	if err != nil || endpoint.Scheme != "https" {
		return Environment{}, fmt.Errorf("stamp.armEndpoint: %q is not an https URL", config.ARMEndpoint)
	}
	// Later versions of this document have another shape, and no stamp is known to serve them.
	request, err := runtime.NewRequest(ctx, http.MethodGet, config.ARMEndpoint+"/metadata/endpoints?api-version=1.0")
	if err != nil {
		return Environment{}, err
	}
	pipeline := runtime.NewPipeline(userAgent, userAgentVersion, runtime.PipelineOptions{},
		&policy.ClientOptions{Transport: client, Retry: briefRetries()})
	response, err := pipeline.Do(request)
	if err != nil {
		return Environment{}, unreachable("stamp.armEndpoint", config.ARMEndpoint, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || runtime.UnmarshalAsJSON(response, &metadata) != nil {
		return Environment{}, fmt.Errorf("stamp.armEndpoint: %s answered %s, without a stamp's metadata; use https://management.<region>.<domain>",
			config.ARMEndpoint, response.Status)
	}

	_, suffix, _ := strings.Cut(endpoint.Hostname(), ".")
	env := Environment{ARM: config.ARMEndpoint, Endpoints: config.Endpoints}
	env.advertised = spec.Endpoints{Login: metadata.Authentication.LoginEndpoint, Audience: cmp.Or(metadata.Authentication.Audiences...)}
	env.Login = cmp.Or(env.Login, env.advertised.Login)
	env.Audience = cmp.Or(env.Audience, env.advertised.Audience)
	env.Graph = cmp.Or(env.Graph, metadata.GraphEndpoint)
	env.StorageSuffix = cmp.Or(env.StorageSuffix, suffix)
	if env.Login == "" || env.Audience == "" {
		return Environment{}, fmt.Errorf("stamp.endpoints: the metadata of %s names no sign-in endpoint or no audience; set login and audience",
			config.ARMEndpoint)
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		env.ClockSkew = new(time.Until(date))
	}
	return env, nil
}

func unreachable(setting, endpoint string, err error) error {
	if transport.Untrusted(err) {
		return fmt.Errorf("stamp.caBundle: the certificate of %s is not trusted (%w); give the stamp's CA in stamp.caBundle, stamp.caBundleFile or STAMP_CA_FILE",
			endpoint, transport.Cause(err))
	}
	return fmt.Errorf("%s: cannot reach %s (%w); check the name, and HTTPS_PROXY and NO_PROXY", setting, endpoint, transport.Cause(err))
}
