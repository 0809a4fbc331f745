package source

import (
	"os"
	"syscall"
)

// freeStart frees the room of a file's first bytes, and reports whether it could. The rest stays where it is.
func freeStart(file *os.File, size int64) bool {
	const keepSize, punchHole = 1, 2
	return syscall.Fallocate(int(file.Fd()), keepSize|punchHole, 0, size) == nil
}
