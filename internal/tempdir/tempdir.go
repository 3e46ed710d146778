// Package tempdir makes private temporary folders, and removes those that a killed process left.
//
// A process holds a lock on its folder for as long as it uses it. The kernel
// lets go of the lock however the process ends, so a folder without one is abandoned.
package tempdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

const prefix = "openshift-azurestack-run-"

// Dir is a folder that only this user can read.
type Dir struct {
	Path string
	lock *os.File
}

// New makes a Dir in the system's temporary folder.
func New() (*Dir, error) {
	// Until a new folder is locked it looks abandoned, so another process may remove it first.
	const tries = 100
	for range tries {
		path, err := os.MkdirTemp("", prefix)
		if err != nil {
			return nil, err
		}
		folder, err := open(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		// On a file system without locks, RemoveAbandoned goes by the folder's age.
		if err := tryLock(folder); !errors.Is(err, syscall.EWOULDBLOCK) && isAt(folder, path) {
			return &Dir{Path: path, lock: folder}, nil
		}
		folder.Close()
	}
	return nil, fmt.Errorf("another program keeps removing new folders from %s; set TMPDIR to another folder", os.TempDir())
}

// Remove deletes the folder, and all that is in it.
func (d *Dir) Remove() error {
	defer d.lock.Close()
	return os.RemoveAll(d.Path)
}

// open fails for a link, and for anything else that is not a folder.
func open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
}

// tryLock locks the folder itself, since a lock file in it would be deleted before the folder is gone.
func tryLock(folder *os.File) error {
	return syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// isAt reports whether an open folder still has this path.
func isAt(folder *os.File, path string) bool {
	opened, openedErr := folder.Stat()
	named, namedErr := os.Lstat(path)
	return openedErr == nil && namedErr == nil && os.SameFile(opened, named)
}
