package planfile

import (
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

// inflaters are reused, since each is larger than most members, and a plan of real modules has a hundred of those.
var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

type inflater struct{ io.Reader }

func newInflater(deflated io.Reader) io.ReadCloser {
	reader := inflaters.Get().(io.Reader)
	_ = reader.(flate.Resetter).Reset(deflated, nil) // it reads nothing, so it cannot fail
	return inflater{reader}
}

func (i inflater) Close() error {
	inflaters.Put(i.Reader)
	return nil
}
