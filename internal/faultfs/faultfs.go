// Package faultfs is a file system for tests that fails one chosen operation.
package faultfs

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/spf13/afero"
)

// ErrInjected is the cause of the failure.
var ErrInjected = errors.New("injected fault")

// Fs passes every operation but one to another file system. Closing a file that
// was only read is not an operation, since it cannot lose anything.
type Fs struct {
	base afero.Fs

	mu     sync.Mutex
	left   int
	failed string
}

// New returns a file system on base whose nth operation fails, counting from 1.
// To fail each in turn, raise n until [Fs.Failed] returns "".
func New(base afero.Fs, n int) *Fs { return &Fs{base: base, left: n} }

// Failed describes the operation that failed, such as "rename a", or returns "".
func (f *Fs) Failed() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.failed
}

func (f *Fs) fault(op, name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.left--
	if f.left != 0 {
		return nil
	}
	f.failed = op + " " + name
	return &fs.PathError{Op: op, Path: name, Err: ErrInjected}
}

func (f *Fs) do(op, name string, operation func() error) error {
	if err := f.fault(op, name); err != nil {
		return err
	}
	return operation()
}

func get[T any](f *Fs, op, name string, operation func() (T, error)) (T, error) {
	if err := f.fault(op, name); err != nil {
		var zero T
		return zero, err
	}
	return operation()
}

// Name implements afero.Fs.
func (f *Fs) Name() string { return "faultfs" }

// Create implements afero.Fs.
func (f *Fs) Create(name string) (afero.File, error) {
	return f.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// Open implements afero.Fs.
func (f *Fs) Open(name string) (afero.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

// OpenFile implements afero.Fs.
func (f *Fs) OpenFile(name string, flag int, mode fs.FileMode) (afero.File, error) {
	opened, err := get(f, "open", name, func() (afero.File, error) { return f.base.OpenFile(name, flag, mode) })
	if err != nil {
		return nil, err
	}
	return &file{File: opened, fs: f, writable: flag&(os.O_WRONLY|os.O_RDWR) != 0}, nil
}

// Stat implements afero.Fs.
func (f *Fs) Stat(name string) (fs.FileInfo, error) {
	return get(f, "stat", name, func() (fs.FileInfo, error) { return f.base.Stat(name) })
}

// LstatIfPossible implements afero.Lstater.
func (f *Fs) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	links, ok := f.base.(afero.Lstater)
	if !ok {
		info, err := f.Stat(name)
		return info, false, err
	}
	if err := f.fault("lstat", name); err != nil {
		return nil, false, err
	}
	return links.LstatIfPossible(name)
}

// Mkdir implements afero.Fs.
func (f *Fs) Mkdir(name string, mode fs.FileMode) error {
	return f.do("mkdir", name, func() error { return f.base.Mkdir(name, mode) })
}

// MkdirAll implements afero.Fs.
func (f *Fs) MkdirAll(name string, mode fs.FileMode) error {
	return f.do("mkdir", name, func() error { return f.base.MkdirAll(name, mode) })
}

// Remove implements afero.Fs.
func (f *Fs) Remove(name string) error {
	return f.do("remove", name, func() error { return f.base.Remove(name) })
}

// RemoveAll implements afero.Fs.
func (f *Fs) RemoveAll(name string) error {
	return f.do("remove", name, func() error { return f.base.RemoveAll(name) })
}

// Rename implements afero.Fs.
func (f *Fs) Rename(from, to string) error {
	return f.do("rename", from, func() error { return f.base.Rename(from, to) })
}

// Chmod implements afero.Fs.
func (f *Fs) Chmod(name string, mode fs.FileMode) error {
	return f.do("chmod", name, func() error { return f.base.Chmod(name, mode) })
}

// Chown implements afero.Fs.
func (f *Fs) Chown(name string, uid, gid int) error {
	return f.do("chown", name, func() error { return f.base.Chown(name, uid, gid) })
}

// Chtimes implements afero.Fs.
func (f *Fs) Chtimes(name string, accessed, modified time.Time) error {
	return f.do("chtimes", name, func() error { return f.base.Chtimes(name, accessed, modified) })
}
