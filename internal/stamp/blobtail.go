package stamp

import (
	"cmp"
	"context"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/pageblob"
)

// lastWritten returns the range of a page blob's last written bytes, so that a slow link need not
// carry a long log or its padding. If the stamp lists no pages, it returns the whole blob's.
func lastWritten(ctx context.Context, client *pageblob.Client, count int64) blob.HTTPRange {
	var end int64
	for pager := client.NewGetPageRangesPager(nil); pager.More(); {
		page, err := pager.NextPage(ctx)
		if err != nil {
			return blob.HTTPRange{}
		}
		for _, written := range page.PageRange {
			end = max(end, *cmp.Or(written.End, new(int64))+1)
		}
	}
	start := max(0, end-count)
	return blob.HTTPRange{Offset: start, Count: end - start}
}
