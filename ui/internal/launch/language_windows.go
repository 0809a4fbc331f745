package launch

import "golang.org/x/sys/windows"

// systemLocale returns the language in which Windows speaks to the user.
func systemLocale() string {
	names, _ := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME)
	if len(names) == 0 {
		return ""
	}
	return names[0]
}
