package tempdir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"time"
)

// The names that os.MkdirTemp gives to our folders, and gave to those of releases that took no lock.
var (
	lockedName   = regexp.MustCompile(`^` + prefix + `\d+$`)
	unlockedName = regexp.MustCompile(`^openshift-azurestack-assets-\d+$`)
)

// longestUse is the age at which a folder counts as abandoned where no lock can tell.
// The installer needs a minute or so, and the releases without locks go by the same age.
const longestUse = time.Hour

// RemoveAbandoned deletes this user's folders that no running process uses.
func RemoveAbandoned() error {
	entries, _ := os.ReadDir(os.TempDir()) // New reports a temporary folder that cannot be used
	var failures []error
	for _, entry := range entries {
		if !lockedName.MatchString(entry.Name()) && !unlockedName.MatchString(entry.Name()) {
			continue
		}
		path := filepath.Join(os.TempDir(), entry.Name())
		if err := removeIfAbandoned(path); err != nil {
			failures = append(failures, fmt.Errorf("a killed run left secrets in %s; remove it by hand (%w)", path, err))
		}
	}
	return errors.Join(failures...)
}

func removeIfAbandoned(path string) error {
	folder, err := open(path)
	if err != nil {
		return nil // it is a link, another user's, or gone
	}
	defer folder.Close()
	info, err := folder.Stat()
	if err != nil || !isOurs(info) {
		return err
	}
	lockErr := tryLock(folder)
	if errors.Is(lockErr, syscall.EWOULDBLOCK) || !isAt(folder, path) {
		return nil
	}
	lockTells := lockErr == nil && lockedName.MatchString(info.Name())
	if !lockTells && time.Since(info.ModTime()) < longestUse {
		return nil
	}
	return os.RemoveAll(path)
}

func isOurs(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}
