// Package why explains a change as a chain of causes, down to the lines of the configuration.
package why
