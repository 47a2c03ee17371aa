package fsutil

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/pathutil"
)

// checkNames refuses names that could leave the folder or would not be distinct
// files on every system. It returns the folders they need, parents first.
func checkNames(files []File) (folders []string, err error) {
	type claim struct {
		path, by string
		folder   bool
	}
	claims := map[string]claim{}
	for _, file := range files {
		parts := strings.Split(strings.TrimSuffix(file.Name, "/"), "/")
		if err := checkParts(file.Name, parts); err != nil {
			return nil, unsafeName("unsafe-name", file.Name, err)
		}
		end := -1
		for _, part := range parts {
			end += 1 + len(part)
			mine := claim{path: file.Name[:end], by: file.Name, folder: end < len(file.Name)}
			key := pathutil.Windows.Fold(norm.NFC.String(mine.path)) // macOS also ignores how accents are encoded
			other, taken := claims[key]
			switch {
			case !taken:
				claims[key] = mine
				if mine.folder {
					folders = append(folders, mine.path)
				}
			case other.path != mine.path:
				err = fmt.Errorf(
					`"%s" and "%s" differ only in case or in how accents are encoded, `+
						`so Windows or macOS takes them for one`, mine.path, other.path)
			case other.folder != mine.folder:
				err = fmt.Errorf(`it and "%s" need "%s" to be both a file and a folder`, other.by, mine.path)
			case !mine.folder:
				err = errors.New("the name occurs twice")
			}
			if err != nil {
				return nil, unsafeName("name-clash", file.Name, err)
			}
		}
	}
	return folders, nil
}

func checkParts(name string, parts []string) error {
	const maxLength = 4096 // PATH_MAX; it also bounds the work on one name
	if pathutil.Windows.Kind(name) != pathutil.Relative ||
		slices.Contains(strings.Split(strings.ReplaceAll(name, `\`, "/"), "/"), "..") {
		return errors.New("the name could leave the folder")
	}
	if len(name) > maxLength {
		return fmt.Errorf("the name is longer than %d bytes", maxLength)
	}
	for _, part := range parts {
		if err := pathutil.CheckName(part); err != nil {
			return err
		}
	}
	return nil
}

func unsafeName(code, name string, cause error) error {
	return &diag.Diagnostic{
		Code: code, Summary: `cannot extract "` + name + `"`, Cause: cause,
		Hints: []string{"nothing was written; planinspect cat prints a member whatever its name"},
	}
}
