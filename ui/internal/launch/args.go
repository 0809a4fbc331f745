package launch

import (
	"slices"
	"strings"
)

// separator joins the values of a repeated flag. No command line can hold it.
const separator = "\x00"

// Gather returns args with each repeating flag once, holding all of its values.
// The parser copies the rest of the line at every flag, which would be quadratic.
func Gather(args []string) (gathered []string) {
	places, values := map[string]int{}, map[string][]string{}
	for i := 0; i < len(args); i++ {
		flag, value, hasValue := strings.Cut(args[i], "=")
		if !hasValue && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			value = args[i+1]
		}
		switch {
		case args[i] == "--":
			gathered, i = append(gathered, args[i:]...), len(args)
		case flag != "--do" && flag != "--set" || value == "":
			gathered = append(gathered, args[i])
		default:
			if values[flag] == nil {
				places[flag], gathered = len(gathered), append(gathered, "")
			}
			values[flag] = append(values[flag], value)
			if !hasValue {
				i++
			}
		}
	}
	for flag, place := range places {
		gathered[place] = flag + "=" + strings.Join(values[flag], separator)
	}
	return gathered
}

// each undoes Gather for the values of one flag.
func each(gathered []string) (values []string) {
	for _, joined := range gathered {
		values = slices.AppendSeq(values, strings.SplitSeq(joined, separator))
	}
	return values
}
