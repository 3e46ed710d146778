package rig

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"sync/atomic"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// Azurite is Microsoft's own emulator of the blob service, on loopback.
type Azurite struct {
	Endpoint, Key string
	Process       *os.Process
	// Requests counts the lines of its access log.
	Requests atomic.Int64
}

// AzuriteAccount is the name of its one account.
const AzuriteAccount = "peer"

// StartAzurite runs azurite-blob from PATH until ctx ends.
func StartAzurite(ctx context.Context, dir string) (*Azurite, error) {
	a := &Azurite{Key: base64.StdEncoding.EncodeToString([]byte(rand.Text()))}
	command := exec.CommandContext(ctx, "azurite-blob", "--blobHost", "127.0.0.1", "--blobPort", "0", "--location", dir, "--disableTelemetry")
	command.Env = append(os.Environ(), "AZURITE_ACCOUNTS="+AzuriteAccount+":"+a.Key)
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting Azurite: %w", err)
	}
	a.Process = command.Process
	lines, listening := bufio.NewScanner(output), regexp.MustCompile(`listens on (http://\S+)`)
	for lines.Scan() {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			a.Endpoint = match[1] + "/" + AzuriteAccount
			go func() {
				for lines.Scan() {
					a.Requests.Add(1)
				}
				_ = command.Wait() // it ends by being killed
			}()
			return a, nil
		}
	}
	return nil, errors.New("azurite ended without listening")
}

// Account opens it with the product's client, at a stamp's API version.
func (a *Azurite) Account() (*stamp.Account, error) {
	return stamp.NewAccount(&http.Client{}, a.Endpoint, AzuriteAccount, a.Key, armtype.DefaultAPIVersions()[armtype.APIBlob])
}

// AzEnvironment keeps the Azure CLI in its own folder, and away from every host but those on loopback.
func AzEnvironment(dir string) []string {
	const nowhere = "http://127.0.0.1:9"
	return []string{
		"AZURE_CONFIG_DIR=" + dir, "AZURE_CORE_COLLECT_TELEMETRY=false", "AZURE_CORE_ONLY_SHOW_ERRORS=true",
		"HTTP_PROXY=" + nowhere, "HTTPS_PROXY=" + nowhere, "http_proxy=" + nowhere, "https_proxy=" + nowhere,
		"NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
	}
}
