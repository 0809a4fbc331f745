package attach

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// defaultDirectory is in the user's profile, since a service's temporary
// directory is shared.
func defaultDirectory() (string, error) {
	local, err := os.UserCacheDir()
	return filepath.Join(local, "canopy"), err
}

// checkAccess has no owner or mode to look at. The directory inherits the
// access list of the profile.
func checkAccess(string, fs.FileInfo) error { return nil }

func alive(pid int) bool {
	process, err := os.FindProcess(pid)
	if err == nil {
		_ = process.Release()
	}
	return err == nil
}

func refused(err error) bool {
	const connectionRefused = syscall.Errno(10061)
	return errors.Is(err, connectionRefused)
}

// Sockets here cannot be tried without blocking, so a viewer waits its turn
// behind the program's runnable goroutines.
func polling(conn net.Conn) net.Conn  { return conn }
func acceptNow(net.Listener) net.Conn { return nil }
