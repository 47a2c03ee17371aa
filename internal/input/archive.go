package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/planfile"
)

// entry is one file in an archive.
type entry struct {
	name    string
	size    uint64
	modTime time.Time
	open    func() (io.Reader, error)
}

func (u *unwrapper) tooManyMembers() error {
	return &planfile.LimitError{Limit: "members", Max: int64(u.limits.Members)}
}

func (u *unwrapper) zip(at origin, data []byte) findings {
	// archive/zip loads the whole index before it can be counted.
	const indexEntry, indexEntrySize = "PK\x01\x02", 46
	if len(data)/indexEntrySize > u.limits.Members && bytes.Count(data, []byte(indexEntry)) > u.limits.Members {
		return at.fail(u.tooManyMembers())
	}
	err := planfile.Recognize(data)
	if err == nil {
		return at.plan(data, false)
	}
	kind := contentOf(err)
	if kind != planfile.ContentArchive && (kind != planfile.ContentExtraBytes || !at.doubtful) {
		return at.fail(err)
	}
	index, indexErr := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if indexErr != nil && !errors.Is(indexErr, zip.ErrInsecurePath) {
		return at.fail(damage(formatZip, indexErr))
	}
	found := u.zipMembers(at, index)
	if kind == planfile.ContentExtraBytes {
		return at.refuseArchive(err, data, found)
	}
	return found
}

// largeArchive opens a big zip that is no plan, such as a provider's, in place.
// It returns nil for anything that had better be read whole.
func largeArchive(at origin, head []byte, r io.ReaderAt, size int64) *zip.Reader {
	if size < 1<<20 || !at.doubtful || formatOf(head) != formatZip {
		return nil
	}
	index, err := zip.NewReader(r, size)
	if err != nil || slices.ContainsFunc(index.File, func(file *zip.File) bool { return file.Name == "tfplan" }) {
		return nil
	}
	if !fsutil.IsWholeZip(r, size, index) {
		return nil
	}
	return index
}

func (u *unwrapper) zipMembers(at origin, index *zip.Reader) findings {
	// Members are read one at a time, so one decompressor serves them all.
	inflater := flate.NewReader(nil)
	index.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser {
		_ = inflater.(flate.Resetter).Reset(r, nil) // never fails
		return inflater
	})
	var entries []entry
	for _, file := range index.File {
		if file.Mode().IsRegular() {
			entries = append(entries, entry{
				file.Name, file.UncompressedSize64, file.Modified, func() (io.Reader, error) { return file.Open() },
			})
		}
	}
	return u.members(at, formatZip, entries)
}

func (u *unwrapper) tar(at origin, data []byte) findings {
	entries, err := listTar(data, u.membersLeft)
	switch {
	case err == nil:
		return u.members(at, formatTar, entries)
	case at.doubtful:
		return at.refuseArchive(err, data, u.members(at, formatTar, entries))
	}
	return at.fail(err)
}

// listTar stops after one entry more than most. With an error, it returns the entries before it.
func listTar(data []byte, most int) (entries []entry, err error) {
	rest := bytes.NewReader(data)
	archive := tar.NewReader(endless{rest})
	for len(entries) <= most {
		header, err := archive.Next()
		start := len(data) - rest.Len()
		switch {
		case errors.Is(err, io.EOF) && fsutil.IsPadding(data[start:]):
			return entries, nil
		case errors.Is(err, io.EOF):
			return entries, extraBytes("a tar with other bytes after its end, as when files are joined")
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return entries, damage(formatTar, err)
		case header.Typeflag == tar.TypeReg:
			open := func() (io.Reader, error) { return io.NewSectionReader(rest, int64(start), header.Size), nil }
			entries = append(entries, entry{header.Name, uint64(header.Size), header.ModTime, open})
		}
	}
	return entries, nil
}

// endless makes it an error to reach the end. archive/tar would take a cut between two members
// for the end of the archive, although a whole one ends with blocks of zeros.
type endless struct{ io.ReadSeeker }

func (r endless) Read(p []byte) (int, error) {
	n, err := r.ReadSeeker.Read(p)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// members searches an archive as it would a folder.
func (u *unwrapper) members(at origin, format format, entries []entry) findings {
	u.membersLeft -= len(entries)
	if u.membersLeft < 0 {
		return at.fail(u.tooManyMembers())
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	var files []*file
	for _, entry := range entries {
		name := path.Clean(strings.ReplaceAll(entry.name, `\`, "/"))
		if inForeignFolder(name) {
			continue
		}
		member := at.inside(string(format))
		member.Name, member.searched = at.Name+"/"+name, true
		if entry.modTime.Year() > 1980 { // else the archive holds no real time
			member.ModTime = entry.modTime
		}
		files = append(files, &file{place: place{name: member.Name}, found: u.member(member, format, entry)})
		if u.sizeLeft < 0 || u.membersLeft < 0 {
			break // reported by that member
		}
	}
	judgeMisnamed(files)
	var found findings
	for _, file := range files {
		found.add(file.found)
	}
	switch noPlan := noPlanIn(at.Name, string(format)+" archive"); {
	case !found.isEmpty():
	case !at.searched:
		found.errs = []error{noPlan}
	case namedLikePlan(at.Name):
		found.misnamed = []*diag.Diagnostic{noPlan}
	}
	return found
}

func (u *unwrapper) member(at origin, format format, entry entry) findings {
	r, err := entry.open()
	if err != nil {
		return at.fail(damage(format, err))
	}
	data, err := readHead(r, int64(entry.size))
	if err == nil {
		err = u.charge(int64(len(data)))
	}
	if err != nil {
		return at.fail(damage(format, err))
	}
	if !at.admit(data) {
		return at.passOver(data)
	}
	if entry.size > uint64(u.limits.Size) {
		return at.fail(u.tooLarge())
	}
	if len(data) == headSize {
		if data, err = u.inflate(entry.open); err != nil {
			return at.fail(damage(format, err))
		}
	}
	return u.unwrap(at, data)
}

func inForeignFolder(name string) bool {
	parent := ""
	for part := range strings.SplitSeq(name, "/") {
		if isForeign(parent, part) {
			return true
		}
		parent = part
	}
	return false
}
