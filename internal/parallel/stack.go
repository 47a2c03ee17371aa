package parallel

// ReserveStack grows a new goroutine's stack once, while that is cheap. Left alone it would be copied as it
// doubles, each time with more frames to look up, which shows in a run of ten milliseconds.
func ReserveStack() { frame(0) }

// frame takes up room on the stack, and touches none of it unless i is positive.
//
//go:noinline
func frame(i int) byte {
	if i == 0 {
		return 0
	}
	var room [20 << 10]byte
	room[i] = 1
	return room[i/2]
}
