package planfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
)

// The members that have fixed names.
const (
	PlanMember          = "tfplan"
	StateMember         = "tfstate"
	PreviousStateMember = "tfstate-prev"
	ManifestMember      = "tfconfig/modules.json"
	LockMember          = ".terraform.lock.hcl"
	// RedactedMember marks a plan whose secrets were replaced.
	RedactedMember = "planinspect-redacted"

	schemasMember = "tfschemas"
	modulePrefix  = "tfconfig/m-"
)

// Archive is the zip file of a plan, with its members still encoded. The zero Archive is empty.
// So is a nil one, which a plan from JSON has; it stays empty, since such a plan cannot be written.
type Archive struct {
	order   []string
	entries map[string]*entry
}

// Member describes one file in an archive.
type Member struct {
	Name     string
	Size     int64
	Modified time.Time
}

type entry struct {
	Member
	content []byte
	packed  *zip.File // nil once content is set
	source  []byte
}

// ParseArchive reads the directory of a plan file, and none of its members. The result shares data.
func ParseArchive(data []byte, limits Limits) (*Archive, error) {
	limits = limits.OrDefault()
	if err := Recognize(data); err != nil {
		return nil, err
	}
	directory, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names are never used as paths unchecked
		return nil, &FormatError{Err: err}
	}
	if len(directory.File) > limits.Members {
		return nil, &LimitError{Limit: "members", Max: int64(limits.Members)}
	}
	archive, room := &Archive{}, uint64(limits.Size)
	for _, file := range directory.File {
		switch {
		case strings.HasSuffix(file.Name, "/"):
			continue
		case archive.Has(file.Name):
			return nil, &FormatError{
				Member: file.Name,
				Err:    errors.New("the archive holds it twice, and programs differ on which one counts"),
			}
		case file.UncompressedSize64 > room:
			return nil, &LimitError{Limit: "size", Max: limits.Size}
		}
		room -= file.UncompressedSize64
		archive.put(&entry{
			Member: Member{file.Name, int64(file.UncompressedSize64), file.Modified}, packed: file, source: data,
		})
	}
	return archive, nil
}

func (a *Archive) put(e *entry) {
	if a.entries == nil {
		a.entries = map[string]*entry{}
	}
	if !a.Has(e.Name) {
		a.order = append(a.order, e.Name)
	}
	a.entries[e.Name] = e
}

// Members lists the members in the order of the file.
func (a *Archive) Members() []Member {
	if a == nil {
		return nil
	}
	members := make([]Member, len(a.order))
	for i, name := range a.order {
		members[i] = a.entries[name].Member
	}
	return members
}

// Has reports whether there is such a member.
func (a *Archive) Has(name string) bool { return a != nil && a.entries[name] != nil }

// Set adds a member or replaces its content. It does nothing to a nil Archive.
func (a *Archive) Set(name string, content []byte) {
	if a == nil {
		return
	}
	e := &entry{Member: Member{Name: name, Size: int64(len(content))}, content: slices.Clone(content)}
	if a.Has(name) {
		e.Modified = a.entries[name].Modified
	}
	a.put(e)
}

// Remove drops a member if it is there.
func (a *Archive) Remove(name string) {
	if !a.Has(name) {
		return
	}
	delete(a.entries, name)
	a.order = slices.DeleteFunc(a.order, func(other string) bool { return other == name })
}

// Read returns a new copy of a member's content. For a missing member the error wraps [fs.ErrNotExist].
func (a *Archive) Read(name string) ([]byte, error) {
	if !a.Has(name) {
		return nil, &FormatError{Member: name, Err: fs.ErrNotExist}
	}
	content, err := a.entries[name].read()
	if err != nil {
		return nil, &FormatError{Member: name, Err: err}
	}
	return content, nil
}

var errCorrupt = errors.New("its content does not match the size or checksum that the archive records")

// maxDeflateRatio is the most that deflate can compress, so a false size cannot claim much memory.
const maxDeflateRatio = 1032

func (e *entry) read() ([]byte, error) {
	if e.packed == nil {
		return slices.Clone(e.content), nil
	}
	unpacked, err := e.open()
	if err != nil {
		return nil, err
	}
	defer unpacked.Close()
	content := make([]byte, e.Size+1)
	sum := crc32.NewIEEE()
	n, err := io.ReadFull(io.TeeReader(unpacked, sum), content)
	if int64(n) != e.Size || err == nil || sum.Sum32() != e.packed.CRC32 {
		return nil, errCorrupt
	}
	return content[:e.Size], nil
}

// open starts on a member that is still packed. Checking its size and its checksum is up to the caller.
func (e *entry) open() (io.ReadCloser, error) {
	start, err := e.packed.DataOffset()
	if err != nil {
		return nil, err
	}
	size := e.packed.CompressedSize64
	if start > int64(len(e.source)) || size > uint64(len(e.source[start:])) ||
		e.packed.UncompressedSize64 > size*maxDeflateRatio {
		return nil, errCorrupt
	}
	// Going around zip's own reader lets flate use its fast path for bytes in memory.
	stored := bytes.NewReader(e.source[start:][:size])
	switch e.packed.Method {
	case zip.Deflate:
		return newInflater(stored), nil
	case zip.Store:
		return io.NopCloser(stored), nil
	}
	return nil, zip.ErrAlgorithm
}

// Bytes returns the archive as a zip file. The same members always give the same bytes.
func (a *Archive) Bytes() ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	w.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.DefaultCompression)
	})
	for _, member := range a.Members() {
		content, err := a.Read(member.Name)
		if err != nil {
			return nil, err
		}
		file, err := w.CreateHeader(&zip.FileHeader{Name: member.Name, Method: zip.Deflate, Modified: member.Modified})
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(content); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
