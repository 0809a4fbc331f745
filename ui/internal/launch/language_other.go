//go:build !windows

package launch

// systemLocale is empty where the environment holds the locale.
func systemLocale() string { return "" }
