package runtime

// This file finds the text of a cancel's cause. An Error method of the program's
// may need a lock, or change something, so only those of the standard library are called.

import (
	"internal/abi"
	"unsafe"
)

// canopyCauseText returns the cause's text, or else its type, as in "*main.report" or
// "*url.Error(*main.report)". It runs within the cancel, because the program may
// change a wrapper such as fs.PathError afterwards, and so that the cause is not kept alive.
func canopyCauseText(cause error) string {
	budget := 64 // a cause can hold itself
	whole := (*iface)(unsafe.Pointer(&cause))
	switch foreign := canopyForeign(whole, &budget); foreign {
	case nil:
		return cause.Error()
	case whole.tab.Type:
		return toRType(foreign).string()
	default:
		return toRType(whole.tab.Type).string() + "(" + toRType(foreign).string() + ")"
	}
}

// canopyForeign returns the type that makes it unsafe to ask for v's text, or nil if none does.
func canopyForeign(v *iface, budget *int) *_type {
	typ, named := v.tab.Type, v.tab.Type
	if typ.Kind() == abi.Pointer {
		named = typ.Elem()
	}
	*budget--
	if *budget < 0 || v.data == nil {
		return typ
	}
	switch toRType(named).pkgpath() + "." + toRType(named).name() {
	case "errors.errorString", "fmt.wrapError", "fmt.wrapErrors", "syscall.Errno", "context.deadlineExceededError",
		"os/signal.signalError", "os/exec.ExitError", "internal/poll.errNetClosing", "internal/poll.DeadlineExceededError",
		"net.canceledError", "net.timeoutError", "net.AddrError", "net.DNSError", "net.TCPAddr", "net.UDPAddr", "net.UnixAddr",
		"net/http.timeoutError":
		return nil // their text needs no other value's method
	case "errors.joinError", "io/fs.PathError", "os.SyscallError", "os.LinkError", "os/exec.Error", "strconv.NumError",
		"net.OpError", "net/url.Error":
		return canopyForeignField(v, named.StructType(), budget)
	}
	return typ
}

// canopyForeignField looks at the errors and addresses that wrapper points to.
func canopyForeignField(wrapper *iface, layout *abi.StructType, budget *int) *_type {
	for _, field := range layout.Fields {
		var held []iface
		switch at := add(wrapper.data, field.Offset); toRType(field.Typ).string() {
		case "error":
			held = unsafe.Slice((*iface)(at), 1)
		case "net.Addr":
			held = unsafe.Slice((*iface)(at), bool2int((*iface)(at).tab != nil)) // it may be missing
		case "[]error":
			held = *(*[]iface)(at)
		}
		for i := range held {
			if held[i].tab == nil { // the wrapper's Error would panic
				return wrapper.tab.Type
			}
			if foreign := canopyForeign(&held[i], budget); foreign != nil {
				return foreign
			}
		}
	}
	return nil
}
