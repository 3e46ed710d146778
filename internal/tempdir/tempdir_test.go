package tempdir

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// useTemp gives the test a temporary folder whose name a glob would misread.
func useTemp(t *testing.T) {
	temp := filepath.Join(t.TempDir(), "[tmp]")
	require.NoError(t, os.Mkdir(temp, 0o700))
	t.Setenv("TMPDIR", temp)
}

// leave makes a folder with a file in it, as a process would have that long ago.
func leave(t *testing.T, name string, age time.Duration) string {
	path := filepath.Join(os.TempDir(), name)
	require.NoError(t, os.Mkdir(path, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(path, "kubeconfig"), nil, 0o600))
	require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	return path
}

func TestAFolderIsKeptWhileItIsInUseAndRemovedOnceItIsNot(t *testing.T) {
	useTemp(t)
	dir, err := New()
	require.NoError(t, err)
	require.NoError(t, os.Chtimes(dir.Path, time.Time{}, time.Now().Add(-2*longestUse)))
	require.NoError(t, RemoveAbandoned())
	require.DirExists(t, dir.Path, "however old it is")

	require.NoError(t, os.WriteFile(filepath.Join(dir.Path, "kubeconfig"), nil, 0o600))
	require.NoError(t, dir.lock.Close()) // as the kernel does for a killed process
	require.NoError(t, RemoveAbandoned())
	assert.NoDirExists(t, dir.Path, "however new it is")
}

func TestAFolderOfAReleaseWithoutLocksIsRemovedAfterAnHour(t *testing.T) {
	useTemp(t)
	recent := leave(t, "openshift-azurestack-assets-1", 59*time.Minute)
	old := leave(t, "openshift-azurestack-assets-2", 61*time.Minute)
	require.NoError(t, RemoveAbandoned())
	assert.DirExists(t, recent)
	assert.NoDirExists(t, old)
}

func TestLinksAreNotFollowedAndOtherNamesAreKept(t *testing.T) {
	useTemp(t)
	notes := leave(t, prefix+"notes", 2*longestUse)
	link := filepath.Join(os.TempDir(), prefix+"1")
	require.NoError(t, os.Symlink(notes, link))
	abandoned := leave(t, prefix+"2", 0)
	require.NoError(t, os.Symlink(notes, filepath.Join(abandoned, "assets")))

	require.NoError(t, RemoveAbandoned())
	assert.NoDirExists(t, abandoned)
	assert.FileExists(t, filepath.Join(link, "kubeconfig"))
}

func TestAnotherUsersFolderIsKeptEvenByRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can make another user's folder")
	}
	useTemp(t)
	theirs := leave(t, prefix+"1", 2*longestUse)
	require.NoError(t, os.Chown(theirs, 12345, 12345))
	require.NoError(t, RemoveAbandoned())
	assert.FileExists(t, filepath.Join(theirs, "kubeconfig"))
}

func TestANewFolderSurvivesARunThatStartsAtTheSameMoment(t *testing.T) {
	useTemp(t)
	ctx, stop := context.WithCancel(t.Context())
	var other sync.WaitGroup
	defer other.Wait()
	defer stop()
	other.Go(func() {
		for ctx.Err() == nil {
			assert.NoError(t, RemoveAbandoned())
		}
	})
	for range 500 {
		dir, err := New()
		require.NoError(t, err)
		file := filepath.Join(dir.Path, "kubeconfig")
		require.NoError(t, os.WriteFile(file, nil, 0o600))
		require.FileExists(t, file)
		require.NoError(t, dir.Remove())
	}
}
