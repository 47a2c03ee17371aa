package cli

import (
	"fmt"
	"strings"

	"golang.org/x/term"
)

// passphrase returns "" if there is none. It is never an argument, which other users can read and shells remember.
func (a *app) passphrase() (string, error) {
	if a.passphraseFile != "" {
		text, _, err := a.finder.ReadText(a.passphraseFile)
		return strings.TrimRight(string(text), "\r\n"), err
	}
	if passphrase := a.Getenv("PLANINSPECT_PASSPHRASE"); passphrase != "" {
		return passphrase, nil
	}
	keyboard, isFile := a.Stdin.(interface{ Fd() uintptr })
	if !isFile || !a.run.Stderr.IsTerminal() {
		return "", nil
	}
	descriptor := int(keyboard.Fd())
	echoing, err := term.GetState(descriptor)
	if err != nil {
		return "", nil // not a terminal
	}
	a.run.Cleanup(func() { _ = term.Restore(descriptor, echoing) }) // in case of Ctrl+C at the prompt
	a.progress.stop()
	fmt.Fprint(a.run.Stderr, "Passphrase of the encrypted plan: ")
	typed, err := term.ReadPassword(descriptor)
	fmt.Fprintln(a.run.Stderr)
	return string(typed), err
}
