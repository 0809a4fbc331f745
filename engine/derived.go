package engine

import (
	"context"
	"reflect"
)

// parentOf returns the ctx that ctx was derived from, or nil if that is unknown.
// Package context has no call for it, but its contexts embed their parent, as
// nearly all others do.
func parentOf(ctx context.Context) context.Context {
	if c, ok := ctx.(*timeoutContext); ok && c.parent != nil {
		return c.parent
	}
	v := reflect.Indirect(reflect.ValueOf(ctx))
	for v.Kind() == reflect.Struct && v.NumField() > 0 { // a deadline's ctx starts with a cancel ctx
		v = v.Field(0)
	}
	if v.Kind() != reflect.Interface || !v.CanInterface() {
		return nil
	}
	parent, _ := v.Interface().(context.Context)
	return parent
}

// isDetached reports whether ctx is known to have been derived from own through
// context.WithoutCancel.
func isDetached(ctx context.Context, own *nodeContext) bool {
	for ; ctx != nil && !endsWith(ctx, own); ctx = parentOf(ctx) {
		if ctx.Done() == nil {
			return true
		}
	}
	return false
}

// standardBehind returns the engine's standard context that ends exactly when ctx
// does, or nil. A ctx that is kept behind a result has to be asked, so it gives nil.
func standardBehind(ctx context.Context) *stdContext {
	for done := ctx.Done(); ctx != nil && done != nil && ctx.Done() == done; ctx = parentOf(ctx) {
		switch c := ctx.(type) {
		case *timeoutContext:
			return c.std
		case *nodeContext:
			if !c.isKept() {
				return c.standard()
			}
		}
	}
	return nil
}

// timeoutBehind returns the ctx that first set ctx's deadline, as far as is known.
func timeoutBehind(ctx context.Context) context.Context {
	deadline, _ := ctx.Deadline()
	for parent := parentOf(ctx); parent != nil; ctx, parent = parent, parentOf(parent) {
		if above, ok := parent.Deadline(); !ok || !above.Equal(deadline) {
			break
		}
	}
	return ctx
}
