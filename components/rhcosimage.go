package components

import (
	"reflect"

	"github.com/pulumi/pulumi-azure-native-sdk/compute/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/internal/names"
	"github.com/openshift-azurestack/openshift-azurestack/internal/spec"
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

	ImageID pulumi.StringOutput
}

type vhdUploadInputs struct {
	StorageAccountID, Source pulumi.StringInput
	SHA256                   string
}

func (vhdUploadInputs) ElementType() reflect.Type { return reflect.TypeFor[spec.VhdUpload]() }

type vhdUpload struct {
	pulumi.CustomResourceState

	BlobURL pulumi.StringOutput `pulumi:"blobUrl"`
}

// NewRhcosImage declares an RhcosImage.
func NewRhcosImage(ctx *pulumi.Context, name string, args RhcosImageArgs, opts ...pulumi.ResourceOption) (*RhcosImage, error) {
	r := &RhcosImage{}
	child, err := begin(ctx, "openshift-azurestack:index:RhcosImage", name, r, opts)
	if err != nil {
		return nil, err
	}
	blobURL := secretURL(args.Image.BlobURL).ToStringOutput()
	if args.Image.BlobURL == "" {
		inputs := vhdUploadInputs{StorageAccountID: args.StorageAccountID, Source: secretURL(args.Image.Source), SHA256: args.Image.SHA256}
		upload, err := register[vhdUpload](ctx, spec.TypeVhdUpload, name+"-vhd", inputs, child)
		if err != nil {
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
