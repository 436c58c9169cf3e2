// Lab brings up a lab with the product installed, takes commands, and takes the lab down again.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

const usage = `usage: lab [FLAG...] [COMMAND...]

Starts a healthy lab, runs each COMMAND, and ends the lab. Without a COMMAND it reads them
from standard input, one a line. The exit status is that of the last script.

  lab 'inject link-down' 'client nfsrdma-doctor diagnose /mnt/ib'

`

func main() {
	s := session{programs: map[string][]byte{}}
	flag.StringVar(&s.kernel, "kernel", lab.DefaultKernel(), fmt.Sprint("the guests' kernel, one of ", lab.Kernels))
	flag.DurationVar(&s.limit, "timeout", 10*time.Minute, "how long one script may run")
	flag.Func("bin", "install this `program` on both guests instead of building the product; may be repeated", func(path string) (err error) {
		s.programs[filepath.Base(path)], err = os.ReadFile(path)
		return err
	})
	bare := flag.Bool("bare", false, "do not build and install the product")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage, help, "\n")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := s.run(context.Background(), !*bare && len(s.programs) == 0, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(125)
	}
	os.Exit(s.status)
}

func (s *session) run(ctx context.Context, build bool, commands []string) (err error) {
	if build {
		if s.programs["nfsrdma-doctor"], err = lab.Compile(ctx, true, "build", lab.Product); err != nil {
			return err
		}
	}
	defer s.down()
	if err := s.up(ctx); err != nil {
		return err
	}
	if len(commands) == 0 {
		return s.converse(ctx)
	}
	for _, command := range commands {
		if err := s.do(ctx, command); err != nil {
			return err
		}
	}
	return nil
}
