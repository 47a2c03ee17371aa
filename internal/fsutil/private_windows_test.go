package fsutil

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

// othersWithAccess lists whom the access list of a file names, besides the user.
func othersWithAccess(t *testing.T, name string) (others []string) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	require.NoError(t, err)
	descriptor, err := windows.GetNamedSecurityInfo(name, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	require.NoError(t, err)
	list, _, err := descriptor.DACL()
	require.NoError(t, err)
	require.NotNil(t, list, "no list means that everyone has access")
	for i := range uint32(list.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		require.NoError(t, windows.GetAce(list, i, &entry))
		who := (*windows.SID)(unsafe.Pointer(&entry.SidStart))
		if !who.Equals(user.User.Sid) && !who.IsWellKnown(windows.WinLocalSystemSid) { // Wine always adds the system
			others = append(others, who.String())
		}
	}
	return others
}

func TestOnlyTheOwnerIsOnTheAccessList(t *testing.T) {
	enter(t, nil)
	require.NoError(t, Writer{Fs: disk}.WriteFile("secret", func(io.Writer) error {
		temporary, err := filepath.Glob(temporaryPrefix + "*")
		require.Len(t, temporary, 1)
		assert.Empty(t, othersWithAccess(t, temporary[0]), "before the first byte")
		return err
	}))
	require.NoError(t, Writer{Fs: disk}.Extract("out", []File{{"a/b", nil}}))
	for _, name := range []string{"secret", "out", "out/a", "out/a/b"} {
		assert.Empty(t, othersWithAccess(t, name), name)
	}
	require.NoError(t, Writer{Fs: disk, Shared: true}.WriteFile("report", writeNew))
	assert.NotEmpty(t, othersWithAccess(t, "report"))
}

func TestPrivateFilesMayHaveLongPaths(t *testing.T) {
	enter(t, nil)
	folder := strings.Repeat("abcdefghij/", 30)
	require.NoError(t, Writer{Fs: disk}.Extract(folder, []File{{"a", []byte("A")}}))
	assert.Equal(t, "A", snapshot(t)[folder+"a"])

	long := strings.Repeat(`\abcdefghij`, 30)
	assert.Equal(t, `\\?\C:`+long, withoutLengthLimit(`C:`+long))
	assert.Equal(t, `\\?\UNC\host\share`+long, withoutLengthLimit(`\\host\share`+long))
	assert.Equal(t, `\\?\C:`+long, withoutLengthLimit(`\\?\C:`+long))
}
