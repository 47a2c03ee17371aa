package input

import (
	"bytes"
	"errors"
	"io"

	"github.com/planinspect/planinspect/planfile"
)

// headSize is how much of a file decides whether the rest is worth reading.
const headSize = 16 << 10

// read returns the plans in one file.
func (f *Finder) read(file *file) findings {
	u := f.newUnwrapper()
	at := origin{Source: Source{Name: file.name, Path: file.path}, searched: file.searched}
	if file.path == "" {
		return u.stream(at, f.Stdin)
	}
	opened, err := f.Fs.Open(file.path)
	if err != nil {
		return failed(f.cannotOpen(file.name, err))
	}
	defer opened.Close()
	if file.info == nil || !file.info.Mode().IsRegular() {
		return u.stream(at, opened)
	}
	at.ModTime = file.info.ModTime()
	size := file.info.Size()

	var head []byte
	if file.searched {
		if head, err = readHead(opened, size); err != nil {
			return failed(f.cannotOpen(file.name, err))
		}
		if !at.admit(head) {
			return at.passOver(head)
		}
		if file.info, err = opened.Stat(); err != nil { // for its identity
			return failed(f.cannotOpen(file.name, err))
		}
		if index := largeArchive(at, head, opened, size); index != nil {
			return u.zipMembers(at, index)
		}
	}
	if size > u.limits.Size {
		return at.fail(u.tooLarge())
	}
	// The room to spare lets the first read take it all and the second see the end.
	data := bytes.NewBuffer(append(make([]byte, 0, size+bytes.MinRead), head...))
	if _, err := data.ReadFrom(io.LimitReader(opened, u.limits.Size+1)); err != nil {
		return failed(f.cannotOpen(file.name, err))
	}
	if int64(data.Len()) > u.limits.Size {
		return at.fail(u.tooLarge())
	}
	return u.unwrap(at, data.Bytes())
}

// stream reads a pipe to its end, whatever it holds, so that its writer can finish.
func (u *unwrapper) stream(at origin, r io.Reader) findings {
	head, err := readHead(r, headSize)
	if err != nil {
		return at.fail(err)
	}
	if len(head) < headSize && int64(len(head)) <= u.limits.Size {
		return u.unwrap(at, head) // reading on would make a terminal wait for a second end
	}
	if isHopeless(head) {
		_, _ = io.CopyN(io.Discard, r, u.limits.Size)
		return at.fail(planfile.Recognize(head))
	}
	data, err := readAtMost(io.MultiReader(bytes.NewReader(head), r), u.limits.Size)
	if err != nil {
		return at.fail(err)
	}
	return u.unwrap(at, data)
}

// readHead reads up to headSize bytes of about size. Unlike io.ReadFull it keeps
// a decompressor's io.ErrUnexpectedEOF apart from a short file.
func readHead(r io.Reader, size int64) ([]byte, error) {
	head := bytes.NewBuffer(make([]byte, 0, min(max(size, 0), headSize)+bytes.MinRead))
	_, err := head.ReadFrom(io.LimitReader(r, headSize))
	return head.Bytes(), err
}

func readAtMost(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err == nil && int64(len(data)) > limit {
		return nil, &planfile.LimitError{Limit: "size", Max: limit}
	}
	return data, err
}

// inflate returns all that open yields, and charges it to the size limit. Past a
// modest size it first only counts, so that a bomb is refused in little memory.
func (u *unwrapper) inflate(open func() (io.Reader, error)) ([]byte, error) {
	const modest = 16 << 20
	r, err := open()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, min(modest, u.sizeLeft+1)))
	if err != nil {
		return nil, err
	}
	size := int64(len(data))
	if size == modest {
		rest, err := io.CopyN(io.Discard, r, u.sizeLeft+1-size)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		size += rest
	}
	if err := u.charge(size); err != nil || size == int64(len(data)) {
		return data, err
	}
	if isHopeless(data[:headSize]) {
		return nil, planfile.Recognize(data[:headSize])
	}
	if r, err = open(); err != nil {
		return nil, err
	}
	data = make([]byte, size)
	_, err = io.ReadFull(r, data)
	return data, err
}
