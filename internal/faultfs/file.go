package faultfs

import (
	"io/fs"

	"github.com/spf13/afero"
)

type file struct {
	afero.File
	fs       *Fs
	writable bool
}

func (f *file) Read(p []byte) (int, error) {
	return get(f.fs, "read", f.Name(), func() (int, error) { return f.File.Read(p) })
}

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	return get(f.fs, "read", f.Name(), func() (int, error) { return f.File.ReadAt(p, offset) })
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	return get(f.fs, "seek", f.Name(), func() (int64, error) { return f.File.Seek(offset, whence) })
}

func (f *file) Readdir(n int) ([]fs.FileInfo, error) {
	return get(f.fs, "readdir", f.Name(), func() ([]fs.FileInfo, error) { return f.File.Readdir(n) })
}

func (f *file) Readdirnames(n int) ([]string, error) {
	return get(f.fs, "readdir", f.Name(), func() ([]string, error) { return f.File.Readdirnames(n) })
}

func (f *file) Stat() (fs.FileInfo, error) { return get(f.fs, "stat", f.Name(), f.File.Stat) }

// Write fails halfway, as on a disk that fills up.
func (f *file) Write(p []byte) (int, error) {
	if err := f.fs.fault("write", f.Name()); err != nil {
		n, _ := f.File.Write(p[:len(p)/2])
		return n, err
	}
	return f.File.Write(p)
}

func (f *file) WriteString(s string) (int, error) { return f.Write([]byte(s)) }

func (f *file) WriteAt(p []byte, offset int64) (int, error) {
	return get(f.fs, "write", f.Name(), func() (int, error) { return f.File.WriteAt(p, offset) })
}

func (f *file) Truncate(size int64) error {
	return f.fs.do("truncate", f.Name(), func() error { return f.File.Truncate(size) })
}

func (f *file) Sync() error { return f.fs.do("sync", f.Name(), f.File.Sync) }

// Close releases the file even when it fails, as close(2) does.
func (f *file) Close() error {
	if err := f.File.Close(); err != nil || !f.writable {
		return err
	}
	return f.fs.fault("close", f.Name())
}
