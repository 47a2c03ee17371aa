package fsutil

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"slices"
)

// IsPadding reports whether data is only what a shell, an editor or a tape format adds after a file.
func IsPadding(data []byte) bool { return len(bytes.Trim(data, "\x00 \t\r\n")) == 0 }

// IsWholeZip reports whether the zip that index describes accounts for all of r, but for padding at the end.
//
// archive/zip starts from the last index in a file, and ignores what that does not point at.
// Of two zips that were joined, it reads one and says nothing.
func IsWholeZip(r io.ReaderAt, size int64, index *zip.Reader) bool {
	type span struct{ start, size int64 }
	members := make([]span, len(index.File))
	for i, file := range index.File {
		start, err := file.DataOffset()
		if err != nil || file.CompressedSize64 > uint64(size) {
			return false
		}
		members[i] = span{start, int64(file.CompressedSize64)}
	}
	slices.SortFunc(members, func(a, b span) int { return cmp.Compare(a.start, b.start) })

	z := zipWalk{r: r}
	for _, member := range members {
		if !z.skip(localHeader) || z.at != member.start {
			return false
		}
		z.at += member.size
		z.skipDescriptor()
	}
	for range members {
		if !z.skip(indexEntry) {
			return false
		}
	}
	z.skip(zip64End)
	z.skip(zip64Locator)
	return z.skip(indexEnd) && size-z.at <= mostPadding && IsPadding(z.read(0, int(size-z.at)))
}

// mostPadding is well above any block size. archive/zip finds no index further from the end.
const mostPadding = 1 << 17

// zipRecord is a header of a fixed size, and the offsets in it of the 16-bit lengths of what follows.
type zipRecord struct {
	magic   string
	size    int
	lengths []int
}

var (
	localHeader  = zipRecord{"PK\x03\x04", 30, []int{26, 28}}
	indexEntry   = zipRecord{"PK\x01\x02", 46, []int{28, 30, 32}}
	zip64End     = zipRecord{"PK\x06\x06", 12, []int{4}}
	zip64Locator = zipRecord{"PK\x06\x07", 20, nil}
	indexEnd     = zipRecord{"PK\x05\x06", 22, []int{20}}
)

type zipWalk struct {
	r  io.ReaderAt
	at int64
}

// read returns fewer bytes at the end of the file, or on an error.
func (z *zipWalk) read(ahead, size int) []byte {
	data := make([]byte, max(size, 0))
	n, _ := z.r.ReadAt(data, z.at+int64(ahead))
	return data[:n]
}

// skip passes over a record, if it is what comes next.
func (z *zipWalk) skip(record zipRecord) bool {
	header := z.read(0, record.size)
	if len(header) < record.size || !bytes.HasPrefix(header, []byte(record.magic)) {
		return false
	}
	z.at += int64(record.size)
	for _, offset := range record.lengths {
		z.at += int64(binary.LittleEndian.Uint16(header[offset:]))
	}
	return true
}

// skipDescriptor passes over the checksum and sizes that can follow a member. Nothing says which of
// four lengths they have, so it goes to the nearest place where the next record starts.
func (z *zipWalk) skipDescriptor() {
	for _, size := range []int{0, 12, 16, 20, 24} {
		if next := string(z.read(size, 4)); next == localHeader.magic || next == indexEntry.magic {
			z.at += int64(size)
			return
		}
	}
}
