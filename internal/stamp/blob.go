package stamp

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/bloberror"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/service"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armid"
	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
)

// Account is a storage account's blob service. A stamp takes Shared Key and SAS there, but no token.
type Account struct {
	// Endpoint ends in a slash.
	Endpoint string

	name    string
	key     []byte
	version string
	service *service.Client
}

// OpenAccount fetches an account's endpoint and key.
func (c *Client) OpenAccount(ctx context.Context, id string) (*Account, error) {
	type account struct {
		Properties struct {
			PrimaryEndpoints struct{ Blob string }
		}
	}
	type keyList struct{ Keys []struct{ Value string } }
	found, err := Get[account](ctx, c, id)
	if err != nil {
		return nil, err
	}
	list, err := Post[keyList](ctx, c, id+"/listKeys", nil)
	if err != nil {
		return nil, err
	}
	endpoint := found.Properties.PrimaryEndpoints.Blob
	if endpoint == "" || len(list.Keys) == 0 {
		return nil, fmt.Errorf("storage account %s has no blob endpoint or no key", armid.Name(id))
	}
	return NewAccount(c.HTTP, endpoint, armid.Name(id), list.Keys[0].Value, c.familyVersion(armtype.APIBlob))
}

// NewAccount speaks one version of the blob API to an account whose key is known.
func NewAccount(client *http.Client, endpoint, name, key, version string) (*Account, error) {
	a := &Account{Endpoint: strings.TrimSuffix(endpoint, "/") + "/", name: name, version: version}
	credential, err := service.NewSharedKeyCredential(name, key)
	if err == nil {
		a.key, err = base64.StdEncoding.DecodeString(key)
	}
	if err != nil {
		return nil, fmt.Errorf("storage account %s: its key is not base64", name)
	}
	a.service, err = service.NewClientWithSharedKeyCredential(a.Endpoint, credential, &service.ClientOptions{
		ClientOptions: policy.ClientOptions{
			Transport:       client,
			Retry:           transferRetries(),
			PerCallPolicies: []policy.Policy{pinnedVersion(version)},
		},
	})
	return a, err
}

// pinnedVersion replaces the version that azblob hard-codes, which stamps refuse.
type pinnedVersion string

func (v pinnedVersion) Do(request *policy.Request) (*http.Response, error) {
	const header = "x-ms-version"
	headers := map[string][]string(request.Raw().Header) // azblob does not write the canonical spelling
	delete(headers, http.CanonicalHeaderKey(header))
	headers[header] = []string{string(v)}
	return request.Next()
}

// Key returns the account's key, for a client other than this one.
func (a *Account) Key() string { return base64.StdEncoding.EncodeToString(a.key) }

// Container returns a client for a container, which may not exist.
func (a *Account) Container(name string) *container.Client { return a.service.NewContainerClient(name) }

// EnsureContainer makes a private container. Not every stamp can through ARM.
func (a *Account) EnsureContainer(ctx context.Context, name string) (*container.Client, error) {
	client := a.Container(name)
	if _, err := client.Create(ctx, nil); err != nil && !bloberror.HasCode(err, bloberror.ContainerAlreadyExists) {
		return nil, describe(http.MethodPut, client.URL(), err)
	}
	return client, nil
}

// HasContainer reports whether a container exists.
func (a *Account) HasContainer(ctx context.Context, name string) (bool, error) {
	client := a.Container(name)
	_, err := client.GetProperties(ctx, nil)
	err = describe(http.MethodGet, client.URL(), err)
	if IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// DeleteBlob removes a blob. One that is already gone is no error.
func (a *Account) DeleteBlob(ctx context.Context, container, blob string) error {
	client := a.Container(container).NewBlobClient(blob)
	_, err := client.Delete(ctx, nil)
	err = describe(http.MethodDelete, client.URL(), err)
	if IsNotFound(err) {
		return nil
	}
	return err
}

// BlobError gives an error of azblob the form of this package's.
func BlobError(action, url string, err error) error { return describe(action, url, err) }

// ReadOnlyURL signs a service SAS for one blob. azblob cannot: whatever the
// version, it signs the fields of 2020-12-06.
func (a *Account) ReadOnlyURL(container, blob string, expiry time.Time) string {
	const permissions, protocol, resource, newestVersion = "r", "https", "b", "2019-07-07"
	version, end := min(a.version, newestVersion), expiry.UTC().Format("2006-01-02T15:04:05Z")
	// No start time, so that a slow clock does not matter.
	fields := []string{permissions, "", end, "/blob/" + a.name + "/" + container + "/" + blob, "", "", protocol, version}
	if version >= "2018-11-09" {
		fields = append(fields, resource, "")
	}
	fields = append(fields, "", "", "", "", "") // no reply header is overridden
	mac := hmac.New(sha256.New, a.key)
	mac.Write([]byte(strings.Join(fields, "\n")))
	query := url.Values{
		"sv": {version}, "sr": {resource}, "sp": {permissions}, "spr": {protocol}, "se": {end},
		"sig": {base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}
	return a.Endpoint + container + "/" + blob + "?" + query.Encode()
}
