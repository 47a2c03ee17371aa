package planfile

import (
	"errors"
	"io"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/planfile/schema"
)

// Options adjust how a plan is read. The zero value suits most plans.
type Options struct {
	Limits Limits
	// Schemas take precedence over those in the plan and the built-in ones.
	Schemas schema.Catalog
	// Passphrase opens a plan that OpenTofu encrypted.
	Passphrase string
	// Preload reads both states in the background, for a caller that will need them, as masking does.
	Preload bool
}

// Open reads the plan file at name. It takes no lock, and the file is closed when it returns.
//
// The error is a [*NotPlanError] for a file of another kind, a [*FormatError] for a damaged plan,
// and is or wraps a [*LimitError] for one past the limits.
func Open(fsys afero.Fs, name string, options Options) (*Plan, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAll(file, options)
}

// OpenFile is [Open] on the operating system's files. For JSON, wrappers and folders, see package inspect.
func OpenFile(path string, options Options) (*Plan, error) {
	return Open(afero.NewOsFs(), path, options)
}

// NewReader reads a plan from the first size bytes of r, which is not used afterwards.
func NewReader(r io.ReaderAt, size int64, options Options) (*Plan, error) {
	return readAll(io.NewSectionReader(r, 0, size), options)
}

func readAll(r io.Reader, options Options) (*Plan, error) {
	limit := options.Limits.OrDefault().Size
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, &LimitError{Limit: "size", Max: limit}
	}
	return Parse(data, options)
}

// Parse reads a plan from memory. The result shares data, which must not change.
func Parse(data []byte, options Options) (plan *Plan, err error) {
	var other *NotPlanError
	if options.Passphrase != "" && errors.As(Recognize(data), &other) && other.Kind == ContentEncrypted {
		if data, err = Decrypt(data, options.Passphrase); err != nil {
			return nil, err
		}
	}
	p := &Plan{
		Limits: options.Limits.OrDefault(), Schemas: &schema.Resolver{Catalogs: []schema.Catalog{options.Schemas}},
	}
	if p.Archive, err = ParseArchive(data, p.Limits); err != nil {
		return nil, err
	}
	p.prepareStates()
	if options.Preload {
		go p.state.preload()
		go p.previous.preload()
	}
	if err := p.readMembers(); err != nil {
		return nil, err
	}
	p.sort()
	p.Notes = append(p.Notes, p.ReleaseNotes()...)
	if err := p.fillOldGaps(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Plan) readMembers() (err error) {
	if p.stored, err = p.Archive.Read(PlanMember); err != nil {
		return err
	}
	var lockFile []byte
	if p.Archive.Has(LockMember) {
		if lockFile, err = p.Archive.Read(LockMember); err != nil {
			return err
		}
		if p.Locks, err = ParseLocks(lockFile); err != nil {
			return p.Limits.explain(LockMember, "", err)
		}
	}
	p.Schemas.Versions = map[string]string{}
	for _, lock := range p.Locks {
		p.Schemas.Versions[lock.Source] = lock.Version
	}
	if p.Archive.Has(schemasMember) {
		// Its layout may still change, and the plan can be read without it.
		if embedded, err := p.readSchemas(); err != nil {
			p.Notes = append(p.Notes, "the provider schemas in the plan were not used: "+err.Error())
		} else {
			p.Schemas.Catalogs = append(p.Schemas.Catalogs, embedded)
		}
	}
	p.Redacted = p.Archive.Has(RedactedMember)
	if err := p.readVersion(); err != nil {
		return err
	}
	p.Producer = p.detectProducer(lockFile)
	p.storedBy = p.Producer
	d := &decoder{plan: p}
	p.Schemas.Sample = d.sample
	err = d.decodePlan(p.stored, p)
	p.unknownFields = d.unknownFields
	return err
}
