package pathutil_test

import (
	"fmt"

	"github.com/planinspect/planinspect/pathutil"
)

func ExampleContext_Full() {
	windows := pathutil.Context{OS: pathutil.Windows, Dir: `C:\repo`, DriveDirs: []string{`D:\data`}}
	for _, path := range []string{`../x.plan`, `D:x.plan`, `\x.plan. `, `out\nul.txt`} {
		full, _ := windows.Full(path)
		fmt.Println(windows.OS.Kind(path), full)
	}
	// Output:
	// relative C:\x.plan
	// drive-relative D:\data\x.plan
	// rooted C:\x.plan
	// relative \\.\nul
}

func ExampleOS_Spell() {
	for _, spelling := range pathutil.Spellings() {
		text, _ := pathutil.Windows.Spell(`C:\my plans\x.plan`, spelling)
		fmt.Println(text)
	}
	// Output:
	// /c/my plans/x.plan
	// /cygdrive/c/my plans/x.plan
	// /mnt/c/my plans/x.plan
	// file:///C:/my%20plans/x.plan
}

func ExampleCheckName() {
	fmt.Println(pathutil.CheckName("aux.tf"))
	// Output: "aux.tf" is the device AUX on Windows
}
