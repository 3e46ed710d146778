package safety

import (
	"net/http"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// command is a column of the matrix.
type command struct {
	name string
	// args follow `pulumi`, with URN for the resource's.
	args string
	// prepare runs first, and reports whether it could do its part. What it deletes is not held against the command.
	prepare func(*trial, apitype.ResourceV3) bool
	// undo takes back what prepare did, where the manual tells an administrator to.
	undo func(*trial, apitype.ResourceV3)
	// replaces says that the resource must be a new one if the command succeeds.
	replaces bool
}

const byHand = "by hand"

var commands = []command{
	{name: "replace", args: "up --replace URN", replaces: true},
	{name: "target-replace", args: "up --target-replace URN --target-dependents", replaces: true},
	{name: "taint", args: "up", prepare: taint, undo: untaint, replaces: true},
	{name: "destroy target", args: "destroy --target URN --target-dependents"},
	{name: "up exclude", args: "up --exclude URN"},
	{name: "destroy exclude", args: "destroy --exclude URN"},
	{name: byHand, args: "up --refresh", prepare: deleteByHand},
	{name: "continue", args: "up --continue-on-error --replace URN", prepare: freeze, undo: thaw},
}

func (c command) argsFor(r apitype.ResourceV3, preview bool) []string {
	args := strings.Fields(strings.ReplaceAll(c.args, "URN", string(r.URN)))
	if !preview {
		args = append(args, "--skip-preview")
	}
	return args
}

func taint(tr *trial, r apitype.ResourceV3) bool {
	tr.Run("state", "taint", "--yes", string(r.URN))
	return true
}

func untaint(tr *trial, r apitype.ResourceV3) { tr.Run("state", "untaint", "--yes", string(r.URN)) }

// freeze makes sure that a step fails, and that something is waiting to be deleted when it does.
func freeze(tr *trial, _ apitype.ResourceV3) bool {
	tr.refuseWrites(func(*http.Request) bool { return true })
	tr.Edit(smallerPool)
	return true
}

func thaw(tr *trial, _ apitype.ResourceV3) {
	tr.acceptWrites()
	tr.Edit(pools)
}

func isOnStamp(r apitype.ResourceV3) bool { return strings.HasPrefix(string(r.ID), "/subscriptions/") }

// deleteByHand deletes what a resource stands for. One that exists only in the state is deleted from that.
func deleteByHand(tr *trial, r apitype.ResourceV3) bool {
	ctx := tr.t.Context()
	switch {
	case isOnStamp(r):
		err := tr.Client().Delete(ctx, string(r.ID))
		if err != nil {
			require.ErrorContains(tr.t, err, "in use")
			require.ErrorAs(tr.t, err, new(*stamp.Error))
		}
		return err == nil
	case r.Type == schema.TypeVhdUpload:
		id, _ := r.Inputs["storageAccountId"].(string)
		account, err := tr.Client().OpenAccount(ctx, id)
		require.NoError(tr.t, err)
		require.NoError(tr.t, account.DeleteBlob(ctx, "vhd", "rhcos.vhd"))
		return true
	}
	output, err := tr.Try("state", "delete", "--yes", string(r.URN))
	if err != nil {
		require.Contains(tr.t, output, "depend")
	}
	return err == nil
}
