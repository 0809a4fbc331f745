package context

// This file is added to the standard context package of a watched program. It
// passes what happens to each context on to the probe in the runtime.

import (
	"time"
	"unsafe"
)

// A canopyRecord is the runtime's record of a context, or nil if it has none.
type canopyRecord = unsafe.Pointer

//go:linkname canopyMade
func canopyMade(record *canopyRecord, ctx unsafe.Pointer, timeout int64, cancel func(unsafe.Pointer))

//go:linkname canopyAdopted
func canopyAdopted(child, parent canopyRecord)

//go:linkname canopyUsed
func canopyUsed(record canopyRecord)

//go:linkname canopyCancelled
func canopyCancelled(record canopyRecord, byDeadline bool, cause error)

// canopyNew records c, which is the first field of whole. What AfterFunc makes
// is no context of the program's, and is left out.
func (c *cancelCtx) canopyNew(whole canceler) {
	switch whole := whole.(type) {
	case *cancelCtx:
		canopyMade(&c.canopy, unsafe.Pointer(c), 0, func(p unsafe.Pointer) { (*cancelCtx)(p).cancel(true, Canceled, nil) })
	case *timerCtx:
		timeout := max(1, int64(time.Until(whole.deadline)))
		canopyMade(&c.canopy, unsafe.Pointer(c), timeout, func(p unsafe.Pointer) { (*timerCtx)(p).cancel(true, Canceled, nil) })
	}
}

// canopyLate records the parent of a context that was cancelled from the start.
func (c *cancelCtx) canopyLate(parent Context) {
	if p, ok := parent.Value(&cancelCtxKey).(*cancelCtx); ok {
		canopyAdopted(c.canopy, p.canopy)
	}
}

func (c *cancelCtx) canopyEnd(err, cause error) {
	_, byDeadline := err.(deadlineExceededError)
	if _, plain := cause.(deadlineExceededError); plain && byDeadline || cause == Canceled {
		cause = nil
	}
	canopyCancelled(c.canopy, byDeadline, cause)
}
