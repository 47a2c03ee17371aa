package planfile

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// New returns a plan with no changes, for a local backend and with empty states and configuration.
// The producers accept only a plan of their own version.
func New(producer Producer, version string) *Plan {
	p := &Plan{
		Producer: producer, Version: version, Mode: NormalMode, Applyable: true, Complete: true,
		Schemas: &schema.Resolver{}, Limits: Limits{}.OrDefault(), Archive: &Archive{},
		Backend: Backend{
			Type: "local", Workspace: "default",
			Config: value.NewMapping(value.Object, value.Member{Name: "path"}, value.Member{Name: "workspace_dir"}),
		},
	}
	if p.Since("1.5") {
		p.Time = time.Unix(0, 0).UTC()
	}
	p.Archive.Set(PlanMember, nil)
	p.SetState(&State{Version: version})
	p.SetPreviousState(&State{Version: version})
	p.Archive.Set(ManifestMember, []byte(`[{"Key":"","Dir":"."}]`))
	command := map[Producer]string{Terraform: "terraform", OpenTofu: "tofu"}[producer]
	// The first line names the producer.
	p.Archive.Set(LockMember, fmt.Appendf(nil, "# Providers are locked here by \"%s init\".\n", command))
	return p
}

// Bytes returns the plan as a file. The same plan always gives the same bytes.
//
// The plan member is made from the model, and a state member from the state that was set, if any. Other members
// come from the Archive. Members and protobuf fields that were not changed, unknown ones included, keep their bytes.
func (p *Plan) Bytes() ([]byte, error) {
	if p.Archive == nil {
		return nil, errors.New("a plan that was read from JSON cannot be written as a saved plan")
	}
	encoded, err := p.encodeKeepingStored()
	if err != nil {
		return nil, err
	}
	archive := &Archive{}
	for _, name := range p.Archive.order {
		archive.put(p.Archive.entries[name])
	}
	archive.Set(PlanMember, encoded)
	if state := p.state.replaced; state != nil {
		archive.Set(StateMember, p.encodeState(state))
	}
	if state := p.previous.replaced; state != nil {
		archive.Set(PreviousStateMember, p.encodeState(state))
	}
	data, err := archive.Bytes()
	if err == nil {
		err = Validate(data, p.Limits)
	}
	if err != nil {
		return nil, fmt.Errorf("the plan would not be readable: %w", err)
	}
	return data, nil
}

// WriteFile writes the plan with mode 0600. It writes a temporary sibling and renames it, so a failure leaves an old
// file whole.
func (p *Plan) WriteFile(fsys afero.Fs, name string) error {
	data, err := p.Bytes()
	if err != nil {
		return err
	}
	return fsutil.Writer{Fs: fsys, Force: true}.WriteFile(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// DropOpaque makes a later write leave out the protobuf fields that the model has no place for, such as those of a
// newer release and the hashes of function calls. It reports whether it knows of any.
func (p *Plan) DropOpaque() bool {
	p.stored = nil
	return p.unknownFields > 0
}

// Validate reads all of a plan file: its changes, both states and the list of its configuration files.
func Validate(data []byte, limits Limits) error {
	p, err := Parse(data, Options{Limits: limits})
	if err != nil {
		return err
	}
	if _, err := p.State(); err != nil {
		return err
	}
	if _, err := p.PreviousState(); err != nil {
		return err
	}
	if p.Archive.Has(ManifestMember) {
		_, err = p.Archive.Snapshot()
	}
	return err
}

// encodeKeepingStored encodes the model both as it was read and as it is now, and carries only the differences over to
// the stored bytes.
func (p *Plan) encodeKeepingStored() ([]byte, error) {
	now, err := p.encode()
	if err != nil || p.stored == nil {
		return now, err
	}
	asRead := &Plan{stored: p.stored, Producer: p.storedBy, Limits: p.Limits, Schemas: p.Schemas}
	asRead.state.load = p.state.load
	if err := asRead.readVersion(); err != nil {
		return nil, err
	}
	if err := (&decoder{plan: asRead}).decodePlan(p.stored, asRead); err != nil {
		return nil, err
	}
	was, err := asRead.encode()
	if err != nil {
		return nil, err
	}
	return planLayout().patch(p.stored, was, now), nil
}
