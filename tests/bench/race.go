package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

type race struct {
	dir string
}

func (r race) path(name string) string { return filepath.Join(r.dir, name) }

func (r race) run(ctx context.Context, sizeMiB int64) error {
	image, tenth := r.path("rhcos.vhd.gz"), r.path("tenth.vhd.gz")
	for path, size := range map[string]int64{image: sizeMiB, tenth: sizeMiB / 10} {
		// In a child too: Linux counts a parent's peak of memory as the start of its children's.
		if _, err := r.spawn(ctx, job{Image: path, Generate: size * mib}); err != nil {
			return err
		}
	}
	fmt.Printf("disk %d MiB, gzipped %d MiB\n\n%-34s %8s %8s %9s %9s %9s\n", sizeMiB, sizeOf(image)/mib, "", "time s", "CPU s", "peak MiB", "temp MiB", "requests")

	var failure error
	row := func(name string, contender func() (result, error)) (got result) {
		if failure == nil {
			got, failure = contender()
			fmt.Printf("%-34s %8.1f %8.1f %9d %9d %9d\n", name, got.elapsed.Seconds(), got.cpu.Seconds(), got.peak/mib, got.disk/mib, got.served)
		}
		return got
	}
	azurite, err := rig.StartAzurite(ctx, r.path("azurite"))
	if err != nil {
		return err
	}
	defer azurite.Process.Kill() //nolint:errcheck // it may have ended
	peer := destination{Endpoint: azurite.Endpoint, Account: rig.AzuriteAccount, Key: azurite.Key}

	floor := row("floor: SHA-256 and inflate", func() (result, error) { return r.spawn(ctx, job{Image: image}) })
	ours := row("ours, to Azurite", func() (result, error) {
		return r.upload(ctx, job{Image: image, Blob: "ours", To: peer}, &azurite.Requests)
	})
	row("ours, a tenth of the size", func() (result, error) {
		return r.upload(ctx, job{Image: tenth, Blob: "tenth", To: peer}, &azurite.Requests)
	})
	unpack := row("gunzip", func() (result, error) { return r.gunzip(ctx, image) })
	documented := unpack.plus(row("az storage blob upload, to Azurite", func() (result, error) { return r.az(ctx, azurite) }))
	near := row("ours, to the emulator", func() (result, error) { return r.emulated(ctx, image, 0) })
	far := row("the same, 50 ms a request", func() (result, error) { return r.emulated(ctx, image, 50*time.Millisecond) })
	if failure != nil {
		return failure
	}
	ratio := func(a, b result) float64 { return a.elapsed.Seconds() / b.elapsed.Seconds() }
	fmt.Printf("\nevery blob of ours matches its image byte for byte\nemulator: speedup=%.1f floor_ratio=%.2f latency_ratio=%.2f\n",
		ratio(documented, near), ratio(near, floor), ratio(far, near))
	fmt.Printf("speedup=%.1f floor_ratio=%.2f peak_mib=%d\n", ratio(documented, ours), ratio(ours, floor), ours.peak/mib)
	return nil
}

func (r race) spawn(ctx context.Context, j job) (result, error) {
	self, selfErr := os.Executable()
	encoded, encodeErr := json.Marshal(j)
	temp, err := os.MkdirTemp(r.dir, "")
	err = errors.Join(selfErr, encodeErr, err)
	if err != nil {
		return result{}, err
	}
	command := exec.CommandContext(ctx, self)
	command.Env, command.Dir = append(os.Environ(), jobVariable+"="+string(encoded), "TMPDIR="+temp), temp
	got, err := measure(command)
	got.disk = sizeOf(temp)
	return got, err
}

func (r race) upload(ctx context.Context, j job, requests *atomic.Int64) (result, error) {
	account, err := j.To.open()
	if err != nil {
		return result{}, err
	}
	blobs, err := account.EnsureContainer(ctx, container)
	if err != nil {
		return result{}, err
	}
	before := requests.Load()
	got, err := r.spawn(ctx, j)
	got.served = requests.Load() - before
	if err != nil {
		return got, err
	}
	return got, verify(ctx, blobs.NewPageBlobClient(j.Blob), j.Image)
}

func (r race) gunzip(ctx context.Context, image string) (result, error) {
	got, err := measure(exec.CommandContext(ctx, "gunzip", "--keep", image))
	got.disk = sizeOf(r.path("rhcos.vhd"))
	return got, err
}

func (r race) az(ctx context.Context, azurite *rig.Azurite) (result, error) {
	defer os.Remove(r.path("rhcos.vhd"))
	command := exec.CommandContext(ctx, "az", "storage", "blob", "upload", "--type", "page", "--no-progress",
		"--file", r.path("rhcos.vhd"), "--container-name", container, "--name", "documented.vhd",
		"--connection-string", "DefaultEndpointsProtocol=http;AccountName="+rig.AzuriteAccount+";AccountKey="+azurite.Key+";BlobEndpoint="+azurite.Endpoint)
	command.Env = append(os.Environ(), rig.AzEnvironment(r.path("az"))...)
	before := azurite.Requests.Load()
	got, err := measure(command)
	got.served = azurite.Requests.Load() - before
	return got, err
}

// emulated uploads over TLS and through the proxy, as to a stamp.
func (r race) emulated(ctx context.Context, image string, latency time.Duration) (result, error) {
	var requests atomic.Int64
	count := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { requests.Add(1); next.ServeHTTP(w, r) })
	}
	defer os.RemoveAll(r.path("stamp"))
	stamp, err := emulator.Start(emulator.Options{Dir: r.path("stamp"), Latency: latency, Middleware: count})
	if err != nil {
		return result{}, err
	}
	defer stamp.Close()
	ca, err := os.ReadFile(stamp.CAFile())
	if err != nil {
		return result{}, err
	}
	return r.upload(ctx, job{Image: image, Blob: "ours", To: destination{
		Endpoint: "https://bench.blob.east.stamp.test", Account: "bench", Key: base64.StdEncoding.EncodeToString(stamp.Blobs().Key("bench")),
		CA: string(ca), Proxy: stamp.Getenv("HTTPS_PROXY"),
	}}, &requests)
}

// sizeOf sums a file, or the files under a folder.
func sizeOf(root string) (total int64) {
	_ = filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error { // what cannot be read counts as nothing
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return nil
	})
	return total
}
