package diag

import "os"

// A browser has no signals.
func notify(chan<- os.Signal) {}
