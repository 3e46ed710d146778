package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/vhd"
)

func (s *inspection) checkImage(ctx context.Context, report *Report) error {
	switch {
	case s.find(armtype.Image, s.cluster.Image()) != nil:
		return nil
	case s.Image.BlobURL != "":
		return s.checkBlob(ctx, report)
	}
	report.Problems.Add("image.source", vhd.Image{Location: s.Image.Source, Client: s.client.HTTP}.Probe(ctx))
	return nil
}

func (s *inspection) checkBlob(ctx context.Context, report *Report) error {
	parts, _ := blob.ParseURL(s.Image.BlobURL) // what does not parse has no host
	accountName, suffix, _ := strings.Cut(strings.ToLower(parts.Host), ".blob.")
	if suffix != s.client.StorageSuffix || parts.BlobName == "" {
		report.Problems.Addf("image.blobUrl", "is not a blob on this stamp; those look like https://<account>.blob.%s/<container>/<name>",
			s.client.StorageSuffix)
		return nil
	}
	accounts, err := stamp.List[stamp.Resource](ctx, s.client, s.client.Subscription()+"/providers/"+armtype.StorageAccount)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(accounts, func(r stamp.Resource) bool { return strings.EqualFold(r.Name, accountName) })
	if i < 0 {
		return fmt.Errorf("account %s is not among those that this client sees in the subscription", accountName)
	}
	account, err := s.client.OpenAccount(ctx, accounts[i].ID)
	if err != nil {
		return err
	}
	err = vhd.CheckBlob(ctx, account.Container(parts.ContainerName).NewPageBlobClient(parts.BlobName))
	if _, unreadable := errors.AsType[*stamp.Error](err); unreadable {
		return err
	}
	report.Problems.Add("image.blobUrl", err)
	return nil
}
