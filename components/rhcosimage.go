package components

import (
	"github.com/pulumi/pulumi-azure-native-sdk/compute/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// RhcosImageArgs says where RHCOS comes from, and where it is kept.
type RhcosImageArgs struct {
	Placement
	Image Image
	// StorageAccountID takes the upload. With Image.BlobURL there is none.
	StorageAccountID pulumi.StringInput
}

// RhcosImage is RHCOS as a page blob and a generation 1 managed image.
type RhcosImage struct {
	pulumi.ResourceState
	family

	ImageID pulumi.StringOutput
}

type vhdUploadArgs struct {
	Image
	StorageAccountID pulumi.StringInput
}

type vhdUpload struct {
	pulumi.CustomResourceState

	BlobURL pulumi.StringOutput `pulumi:"blobUrl"`
}

// NewRhcosImage declares an RhcosImage.
func NewRhcosImage(ctx *pulumi.Context, name string, args RhcosImageArgs, opts ...pulumi.ResourceOption) (*RhcosImage, error) {
	var check checker
	check.placement(args.Placement)
	if args.Image.BlobURL == "" {
		check.require("Image.Source", args.Image.Source)
		check.require("StorageAccountID", args.StorageAccountID)
	}
	if err := check.Err("in RhcosImageArgs"); err != nil {
		return nil, err
	}
	r := &RhcosImage{}
	child, err := begin(ctx, "openshift-azurestack:index:RhcosImage", name, r, opts...)
	if err != nil {
		return nil, err
	}
	blobURL := pulumi.String(args.Image.BlobURL).ToStringOutput()
	if redact.HasSecret(args.Image.BlobURL) {
		blobURL = secret(blobURL)
	}
	if args.Image.BlobURL == "" {
		upload := &vhdUpload{}
		uploadArgs := vhdUploadArgs{Image: args.Image, StorageAccountID: args.StorageAccountID}
		if err := declare[schema.VhdUpload](ctx, schema.TypeVhdUpload, name+"-vhd", uploadArgs, upload, child); err != nil {
			return nil, err
		}
		blobURL = upload.BlobURL
	}
	image, err := compute.NewImage(ctx, names.Cluster(name).Image(), &compute.ImageArgs{
		ImageName:         pulumi.String(args.cloud().Image()),
		ResourceGroupName: args.ResourceGroup,
		HyperVGeneration:  pulumi.String("V1"),
		StorageProfile: compute.ImageStorageProfileArgs{OsDisk: compute.ImageOSDiskArgs{
			OsType:             compute.OperatingSystemTypesLinux,
			OsState:            compute.OperatingSystemStateTypesGeneralized,
			BlobUri:            blobURL,
			StorageAccountType: pulumi.String(spec.StandardDisk),
		}},
		Tags: args.tags(),
	}, child)
	if err != nil {
		return nil, err
	}
	r.ImageID = idOf(image)
	return r, ctx.RegisterResourceOutputs(r, pulumi.Map{"imageId": r.ImageID})
}
