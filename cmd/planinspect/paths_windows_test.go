package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

const driveVariable, shareVariable = "PLANINSPECT_TEST_DRIVE", "PLANINSPECT_TEST_SHARE"

func underWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}

// folderIn makes a folder, with an awkward name, in the place that an environment variable names.
func folderIn(t *testing.T, variable string) string {
	t.Helper()
	root := os.Getenv(variable)
	if root == "" {
		t.Skipf(`set %s to the root of a second drive, such as D:\, and %s to a share, such as \\host\plans`, driveVariable, shareVariable)
	}
	folder, err := os.MkdirTemp(root, "my plans é日 #%") //nolint:usetesting // t.TempDir cannot choose the drive
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(folder)) })
	return folder
}

func inEachPlace(t *testing.T, test func(t *testing.T, folder string)) {
	for name, variable := range map[string]string{"system drive": "TEMP", "second drive": driveVariable, "share": shareVariable} {
		t.Run(name, func(t *testing.T) { test(t, folderIn(t, variable)) })
	}
}

func copyPlan(t *testing.T, folder string) string {
	return writeFile(t, filepath.Join(folder, "x.plan"), readFile(t, stackPlan(t)))
}

// assertReadsAndWrites runs in workingFolder, and names the files of folder as prefix + name.
func assertReadsAndWrites(t *testing.T, workingFolder, folder, prefix string) {
	t.Helper()
	copyPlan(t, folder)
	report := writeOldReport(t, folder)
	p := planinspect(t, prefix+"x.plan", "--force", "-o", prefix+"report.txt")
	p.Dir = workingFolder
	p.expect(0, "")
	assert.Contains(t, readFile(t, report), totals, prefix)
}

// hold opens a file as another program would, until release is called.
func hold(t *testing.T, path string, sharing uint32) (release func()) {
	t.Helper()
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.GENERIC_READ, sharing, nil, windows.OPEN_EXISTING, 0, 0)
	require.NoError(t, err)
	return func() { require.NoError(t, windows.CloseHandle(handle)) }
}

func TestAbsolutePaths(t *testing.T) {
	inEachPlace(t, func(t *testing.T, folder string) {
		verbatim := `\\?\` + folder
		if share, ok := strings.CutPrefix(folder, `\\`); ok {
			verbatim = `\\?\UNC\` + share
		}
		for _, prefix := range []string{folder + `\`, filepath.ToSlash(folder) + "/", folder + `\nowhere\..\`, verbatim + `\`} {
			assertReadsAndWrites(t, "", folder, prefix)
		}
	})
}

func TestPathsFromAWorkingFolder(t *testing.T) {
	inEachPlace(t, func(t *testing.T, folder string) {
		if strings.HasPrefix(folder, `\\`) && underWine() {
			t.Skip("Wine cannot start a program in a folder on a share")
		}
		assertReadsAndWrites(t, folder, folder, "")
		assertReadsAndWrites(t, folder, folder, strings.TrimPrefix(folder, filepath.VolumeName(folder))+`\`)
	})
}

func TestSpellingsOfASecondDrive(t *testing.T) {
	folder := folderIn(t, driveVariable)
	letter, rest := strings.ToLower(folder[:1]), filepath.ToSlash(folder[2:])+"/"
	for _, drive := range []string{"/", "/mnt/", "/cygdrive/"} {
		assertReadsAndWrites(t, "", folder, drive+letter+rest)
	}
	assertReadsAndWrites(t, folder, folder, letter+":")
}

func TestLongPaths(t *testing.T) {
	inEachPlace(t, func(t *testing.T, folder string) {
		folder = filepath.Join(folder, strings.Repeat(`a long name of a folder\`, 12))
		require.NoError(t, os.MkdirAll(folder, 0o700))
		assertReadsAndWrites(t, "", folder, folder+`\`)
	})
}

func TestFoldersAndPatterns(t *testing.T) {
	inEachPlace(t, func(t *testing.T, folder string) {
		copyPlan(t, folder)
		for _, arg := range []string{folder, folder + `\`, folder + `\*.PLAN`} {
			assert.Contains(t, planinspect(t, arg).expect(0, "").stdout.String(), totals)
		}
		planinspect(t, folder+`\nowhere\x.plan`).expect(1, "the deepest folder that exists is "+folder)
	})
}

func TestInputInAnotherCaseIsNotReplaced(t *testing.T) {
	inEachPlace(t, func(t *testing.T, folder string) {
		planinspect(t, copyPlan(t, folder), "--force", "-o", filepath.Join(folder, "X.PLAN")).expect(1, "[output-is-input]")
	})
}

func TestReadingAHeldPlan(t *testing.T) {
	inEachPlace(t, func(t *testing.T, folder string) {
		plan := copyPlan(t, folder)
		release := hold(t, plan, windows.FILE_SHARE_READ)
		assert.Contains(t, planinspect(t, plan).expect(0, "").stdout.String(), totals)
		release()

		defer hold(t, plan, 0)()
		planinspect(t, plan).expect(1, "[file-held]")
	})
}

func TestWritingOverAHeldFile(t *testing.T) {
	inEachPlace(t, func(t *testing.T, folder string) {
		report := writeOldReport(t, folder)
		for _, sharing := range []uint32{0, windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE} {
			release := hold(t, report, sharing)
			planinspect(t, stackPlan(t), "--force", "-o", report).expect(1, "open in another program")
			release()
			assertOldReportIsAlone(t, report)
		}
		planinspect(t, stackPlan(t), "--force", "-o", report).expect(0, "")
		assert.Contains(t, readFile(t, report), totals)
	})
}

func TestMissingDrive(t *testing.T) {
	drives, err := windows.GetLogicalDrives()
	require.NoError(t, err)
	if drives&(1<<('Q'-'A')) != 0 {
		t.Skip("this machine has a drive Q:")
	}
	planinspect(t, `Q:\x.plan`).expect(1, "there is no drive Q:")
	planinspect(t, stackPlan(t), "-o", `Q:\out\report.txt`).expect(1, "there is no drive Q:")
}

func TestMissingShare(t *testing.T) {
	share := filepath.VolumeName(folderIn(t, shareVariable)) + "-missing"
	planinspect(t, share+`\x.plan`).expect(1, "the share "+share)
	planinspect(t, stackPlan(t), "-o", share+`\report.txt`).expect(1, "the share "+share)
}

func TestOutputWithAForbiddenCharacter(t *testing.T) {
	for _, name := range []string{"plan 12:30.txt", "plan?.txt"} {
		planinspect(t, stackPlan(t), "-o", filepath.Join(t.TempDir(), name)).expect(1, "which Windows does not allow in a name")
	}
}

func TestDeviceNames(t *testing.T) {
	planinspect(t, "NUL").expect(1, "[device-name]")
	planinspect(t, stackPlan(t), "-o", "NUL").expect(0, "")
	planinspect(t, stackPlan(t), "-o", filepath.Join(t.TempDir(), "nul.txt")).expect(1, "[device-name]")
}
