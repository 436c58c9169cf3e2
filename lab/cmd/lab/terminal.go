package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// keyboard shares standard input between the prompt and the guests' shells. A read of standard input
// cannot be called off, so one goroutine does them all and a shell that has ended swallows no key.
type keyboard struct{ pressed chan byte }

func (k *keyboard) keys() <-chan byte {
	if k.pressed == nil {
		k.pressed = make(chan byte)
		go func() {
			defer close(k.pressed)
			for input := bufio.NewReader(os.Stdin); ; {
				key, err := input.ReadByte()
				if err != nil {
					return
				}
				k.pressed <- key
			}
		}()
	}
	return k.pressed
}

func (k *keyboard) line() (string, error) {
	var line []byte
	for key := range k.keys() {
		if key == '\n' {
			return string(line), nil
		}
		line = append(line, key)
	}
	if len(line) == 0 {
		return "", io.EOF
	}
	return string(line), nil
}

// shell connects the terminal to a shell in the guest, where script(1) supplies the other terminal.
func (s *session) shell(ctx context.Context, guest *lab.Guest) error {
	terminal := int(os.Stdin.Fd())
	columns, rows, err := term.GetSize(terminal)
	if err != nil {
		return errors.New("a shell needs a terminal; give a script after the guest's name")
	}
	cooked, err := term.MakeRaw(terminal)
	if err != nil {
		return err
	}
	defer func() { _ = term.Restore(terminal, cooked) }()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	job := guest.Start(lab.Command{
		Script: fmt.Sprintf("cd; TERM=xterm script -qec 'stty rows %d columns %d; exec bash' /dev/null", rows, columns),
		Stdin:  keysUntil{s.keyboard.keys(), ctx.Done()}, Stdout: os.Stdout, Stderr: os.Stderr,
	})
	_, err = job.Wait(ctx)
	return err
}

type keysUntil struct {
	keys <-chan byte
	stop <-chan struct{}
}

func (k keysUntil) Read(p []byte) (int, error) {
	select {
	case key, open := <-k.keys:
		if open {
			return copy(p, []byte{key}), nil
		}
	case <-k.stop:
	}
	return 0, io.EOF
}
