package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/config"
)

func TestWithoutCredentials(t *testing.T) {
	for source, want := range map[string]string{
		"example/vpc/aws":                               "example/vpc/aws",
		"git@example.com:a/b.git?ref=v1&depth=1":        "git@example.com:a/b.git?ref=v1&depth=1",
		"git::ssh://git@example.com/a.git?ref=a@1":      "git::ssh://git@example.com/a.git?ref=a@1",
		"git::https://CANARY@example.com/a.git//b":      "git::https://(sensitive value)@example.com/a.git//b",
		"git::https://me:CAN/A@RY@example.com/a":        "git::https://(sensitive value)@example.com/a",
		"git::ssh://example.com/a?sshkey=CANARY=&ref=1": "git::ssh://example.com/a?sshkey=(sensitive value)&ref=1",
	} {
		assert.Equal(t, want, config.WithoutCredentials(source))
	}
}
