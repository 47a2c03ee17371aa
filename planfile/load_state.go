package planfile

import (
	"bytes"
	"hash/crc32"
	"io"
	"slices"
	"sync"
)

// prepareStates sets how each state is read on first use.
func (p *Plan) prepareStates() {
	current, previous := p.Archive.entries[StateMember], p.Archive.entries[PreviousStateMember]
	if current == nil {
		if previous != nil {
			p.previous.load = sync.OnceValues(func() (*State, error) { return p.readPrevious(previous) })
		}
		return
	}
	text := sync.OnceValues(current.read)
	p.state.load = sync.OnceValues(func() (*State, error) {
		data, err := text()
		if err != nil {
			return nil, &FormatError{Member: StateMember, Err: err}
		}
		return p.decodeState(StateMember, data, nil)
	})
	if previous == nil {
		return
	}
	p.previous.load = sync.OnceValues(func() (*State, error) {
		data, _ := text() // the current state reports its own damage
		if state, isRepeat := p.readRepeat(previous, data); isRepeat {
			return state, nil
		}
		return p.readPrevious(previous)
	})
}

func (p *Plan) readPrevious(previous *entry) (*State, error) {
	data, err := previous.read()
	if err != nil {
		return nil, &FormatError{Member: PreviousStateMember, Err: err}
	}
	var other []storedInstance
	if p.state.load != nil {
		if state, err := p.state.load(); err == nil {
			other = state.stored
		}
	}
	return p.decodeState(PreviousStateMember, data, other)
}

// resourcesKey is how the producers start the long part of a state.
const resourcesKey = "\n  \"resources\": "

// readRepeat reads a previous state whose text, from its resources on, is that of the current one. So it is whenever
// refresh finds nothing new, and then its many megabytes need neither be kept nor checked again.
// For anything else, damage included, isRepeat is false.
func (p *Plan) readRepeat(previous *entry, currentText []byte) (state *State, isRepeat bool) {
	start := bytes.Index(currentText, []byte(resourcesKey))
	if start < 0 {
		return nil, false
	}
	start += len(resourcesKey)
	head, isRepeat := previous.readBefore(currentText[start:])
	if !isRepeat {
		return nil, false
	}
	current, err := p.state.load()
	if err != nil || current.resources.start != start {
		return nil, false
	}
	const none = "[]"
	shortened := slices.Concat(head, []byte(none), currentText[current.resources.end:])
	state, err = p.decodeState(PreviousStateMember, shortened, nil)
	if err != nil || state.resources != (textRange{len(head), len(head) + len(none)}) {
		return nil, false
	}
	state.Instances = make([]*Instance, len(current.stored))
	for i, stored := range current.stored {
		state.Instances[i] = stored.Instance
	}
	return state, true
}

// readBefore returns the start of a sound member, if the rest of it is tail. It stops at the first difference.
func (e *entry) readBefore(tail []byte) (head []byte, endsSo bool) {
	const chunkSize = 32 << 10
	if e.packed == nil || e.Size < int64(len(tail)) {
		return nil, false
	}
	unpacked, err := e.open()
	if err != nil {
		return nil, false
	}
	defer unpacked.Close()
	buffer := make([]byte, min(len(tail)+1, chunkSize))
	head = make([]byte, e.Size-int64(len(tail)))
	if _, err := io.ReadFull(unpacked, head); err != nil {
		return nil, false
	}
	sum := crc32.ChecksumIEEE(head)
	for chunk := range slices.Chunk(tail, chunkSize) {
		read := buffer[:len(chunk)]
		if _, err := io.ReadFull(unpacked, read); err != nil || !bytes.Equal(read, chunk) {
			return nil, false
		}
		sum = crc32.Update(sum, crc32.IEEETable, read)
	}
	extra, _ := io.ReadFull(unpacked, buffer[:1])
	return head, extra == 0 && sum == e.packed.CRC32
}
