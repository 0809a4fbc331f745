//go:build !linux

package source

import "os"

func freeStart(*os.File, int64) bool { return false }
