//go:build broken

package main

var lost = missing
