package installer

import (
	"context"
	"errors"
	"os"
)

// checkedConfig is an install-config.yaml that has passed every check.
type checkedConfig struct {
	config
	source  []byte
	session session
}

// loadConfig reads install-config.yaml and checks it, first alone and then against
// the stamp, as every command of the real one begins. It is all that `create install-config` does.
func loadConfig(ctx context.Context, dir folder, release string) (c checkedConfig, err error) {
	c.source, err = os.ReadFile(dir.path("install-config.yaml"))
	if err != nil {
		return c, errors.New("failed to fetch Install Config: EOF")
	}
	c.config, err = parseConfig(c.source, release)
	if err != nil {
		return c, err
	}
	c.session, err = newSession(c.Platform.Azure.ARMEndpoint)
	if err != nil {
		return c, err
	}
	return c, c.session.validate(ctx, c.config, release)
}
