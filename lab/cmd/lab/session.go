package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

const help = `  client SCRIPT, server SCRIPT   run a bash script as root
  client, server                 open a shell there; exit comes back
  faults                         list the faults
  inject FAULT..., undo FAULT...
  put GUEST FILE PATH            copy a file into a guest
  get GUEST PATH FILE            copy a file out of a guest
  console                        show the guests' consoles
  reset                          replace the lab by a healthy one
  down                           end the lab (Ctrl-D does too)
`

var errDown = errors.New("the lab is down")

type session struct {
	kernel   string
	programs map[string][]byte
	limit    time.Duration

	lab      *lab.Lab
	keyboard keyboard
	status   int // of the last script
}

func (s *session) up(ctx context.Context) (err error) {
	if s.lab, err = lab.Start(ctx, s.kernel); err != nil {
		return err
	}
	for name, program := range s.programs {
		if err := s.lab.Install(ctx, name, program); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) down() {
	if s.lab != nil {
		s.lab.Close()
	}
}

// converse takes commands from standard input. A person may go on after a mistake; a pipe may not.
func (s *session) converse(ctx context.Context) error {
	person := term.IsTerminal(int(os.Stdin.Fd()))
	if person {
		fmt.Printf("The lab is up on Linux %s. The client has %s mounted on %s over RDMA.\n\n%s\n", s.kernel, lab.Export, lab.Mount, help)
	}
	for s.lab != nil {
		if person {
			fmt.Print("lab> ")
		}
		line, err := s.keyboard.line()
		if err == nil {
			err = s.do(ctx, line)
		}
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, errDown):
			return nil
		case err != nil && !person:
			return err
		case err != nil:
			fmt.Fprintln(os.Stderr, err)
		}
	}
	return errDown
}

// do carries out one command, which Ctrl-C interrupts.
func (s *session) do(ctx context.Context, command string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	words := strings.Fields(command)
	if len(words) == 0 {
		return nil
	}
	verb, args := words[0], words[1:]
	switch verb {
	case "client", "server":
		if len(args) == 0 {
			return s.shell(ctx, s.guest(verb))
		}
		return s.script(ctx, s.guest(verb), strings.TrimPrefix(strings.TrimSpace(command), verb))
	case "inject":
		return forEach(ctx, args, s.lab.Inject)
	case "undo":
		return forEach(ctx, args, s.lab.Undo)
	case "put", "get":
		return s.copy(ctx, verb, args)
	case "faults":
		return listFaults()
	case "console":
		fmt.Print(s.lab.Consoles())
		return nil
	case "reset":
		s.down()
		return s.up(ctx)
	case "down", "exit", "quit":
		return errDown
	default:
		return fmt.Errorf("the commands are:\n%s", help)
	}
}

func (s *session) guest(name string) *lab.Guest {
	return map[string]*lab.Guest{"client": s.lab.Client, "server": s.lab.Server}[name]
}

func (s *session) script(ctx context.Context, guest *lab.Guest, script string) error {
	ctx, cancel := context.WithTimeout(ctx, s.limit)
	defer cancel()
	result, err := guest.Start(lab.Command{Script: script, Stdout: os.Stdout, Stderr: os.Stderr}).Wait(ctx)
	if s.status = result.Status; err == nil && s.status != 0 {
		fmt.Fprintf(os.Stderr, "[%s: exit status %d after %.1f s]\n", guest.Name, s.status, result.Took.Seconds())
	}
	return err
}

func (s *session) copy(ctx context.Context, verb string, args []string) error {
	if len(args) != 3 || s.guest(args[0]) == nil {
		return fmt.Errorf("usage: %s client|server FROM TO", verb)
	}
	guest, from, to := s.guest(args[0]), args[1], args[2]
	if verb == "get" {
		data, err := guest.Get(ctx, from)
		if err != nil {
			return err
		}
		return os.WriteFile(to, data, 0o644)
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return guest.Put(ctx, to, data, info.Mode().Perm())
}

func forEach(ctx context.Context, faults []string, do func(context.Context, string) error) error {
	if len(faults) == 0 {
		return errors.New(`name a fault; "faults" lists them`)
	}
	for _, fault := range faults {
		if err := do(ctx, fault); err != nil {
			return err
		}
	}
	return nil
}

func listFaults() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, fault := range append(lab.Faults(), lab.AddOnFaults()...) {
		if !fault.CanUndo() {
			fault.Summary += "; only reset undoes it"
		}
		fmt.Fprintf(table, "%s\t%s\n", fault.Name, fault.Summary)
	}
	return table.Flush()
}
