package main

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
	"github.com/openshift-azurestack/openshift-azurestack/internal/vhd"
)

const container = "bench"

// destination is a blob account, as a child process is told of it.
type destination struct {
	Endpoint, Account, Key, CA, Proxy string
}

func (d destination) open() (*stamp.Account, error) {
	client, err := transport.New(d.CA, func(name string) string { return map[string]string{"HTTPS_PROXY": d.Proxy}[name] })
	if err != nil {
		return nil, err
	}
	return stamp.NewAccount(client, d.Endpoint, d.Account, d.Key, armtype.DefaultAPIVersions()[armtype.APIBlob])
}

// job is one contender's work. Each runs in a process of its own, for its own peak of memory.
type job struct {
	Image string
	// Generate, if set, is the size of the disk to write to Image.
	Generate int64
	// Blob is where ours uploads to. Without one, the job is the floor.
	Blob string
	To   destination
}

func (j job) run(ctx context.Context) error {
	if j.Generate > 0 {
		data, err := realData(ctx)
		if err != nil {
			return err
		}
		return generate(j.Image, j.Generate, data)
	}
	if j.Blob == "" {
		return floor(j.Image)
	}
	account, err := j.To.open()
	if err != nil {
		return err
	}
	return vhd.Image{Location: j.Image}.Upload(ctx, account.Container(container).NewPageBlobClient(j.Blob))
}

// floor is the least that any upload must do: hash the file as stored, and inflate it.
func floor(image string) error {
	file, err := os.Open(image)
	if err != nil {
		return err
	}
	defer file.Close()
	disk, err := gzip.NewReader(bufio.NewReaderSize(io.TeeReader(file, sha256.New()), mib))
	if err == nil {
		_, err = io.Copy(io.Discard, disk)
	}
	return err
}

// result is one row of the report.
type result struct {
	elapsed, cpu       time.Duration
	peak, disk, served int64
}

func (r result) plus(other result) result {
	return result{elapsed: r.elapsed + other.elapsed, cpu: r.cpu + other.cpu, peak: max(r.peak, other.peak), disk: r.disk + other.disk, served: r.served + other.served}
}

func measure(command *exec.Cmd) (result, error) {
	command.Stderr = os.Stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return result{}, fmt.Errorf("%s: %w", command.Args[0], err)
	}
	state := command.ProcessState
	usage, _ := state.SysUsage().(*syscall.Rusage)
	r := result{elapsed: time.Since(start), cpu: state.UserTime() + state.SystemTime(), peak: usage.Maxrss}
	if runtime.GOOS == "linux" {
		r.peak *= kib
	}
	return r, nil
}
