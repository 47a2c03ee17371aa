package main

import (
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/cli"
)

// stalledMain is main on a disk that hangs halfway through a write, so that a signal can arrive exactly then.
func stalledMain() {
	os.Exit(cli.Run(cli.Env{
		Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Fs: stallingFs{afero.NewOsFs()}, Getenv: os.Getenv, Now: time.Now, Signals: diag.Signals(),
	}))
}

type stallingFs struct{ afero.Fs }

func (s stallingFs) OpenFile(name string, flag int, mode fs.FileMode) (afero.File, error) {
	file, err := s.Fs.OpenFile(name, flag, mode)
	if err != nil || flag&os.O_CREATE == 0 {
		return file, err
	}
	return stallingFile{file}, nil
}

type stallingFile struct{ afero.File }

// Write prints the file's name once it has stalled.
func (f stallingFile) Write(p []byte) (int, error) {
	if n, err := f.File.Write(p[:len(p)/2]); err != nil {
		return n, err
	}
	fmt.Println(f.Name())
	select {}
}
