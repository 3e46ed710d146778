// Command bench times the image upload against the documented way and against the floor, in one run.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
)

const jobVariable = "BENCH_JOB"

func main() {
	gib := flag.Float64("gib", 16, "size of the disk in GiB")
	flag.Parse()
	if err := run(*gib); err != nil {
		log.Fatal(err)
	}
}

func run(gib float64) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if encoded := os.Getenv(jobVariable); encoded != "" {
		var j job
		if err := json.Unmarshal([]byte(encoded), &j); err != nil {
			return err
		}
		return j.run(ctx)
	}
	if gib < 0.1 || gib > 1023 {
		return fmt.Errorf("GIB: is %g; use 0.1 to 1023", gib)
	}
	dir, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return race{dir: dir}.run(ctx, int64(gib*1024))
}
