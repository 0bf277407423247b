package spelling

import "bytes"

// OldLineNumbers returns a function that gives the number in before of a line in Respell's result.
// The two differ by their boilerplate. For a line that before lacks, the function gives 0.
func OldLineNumbers(before, respelled []byte) func(line int) int {
	old, current := boilerplateLines(before), boilerplateLines(respelled)
	return func(line int) int {
		number := line
		for _, at := range current {
			if at == line {
				return 0
			}
			if at < line {
				number--
			}
		}
		for _, at := range old {
			if at <= number {
				number++
			}
		}
		return number
	}
}

func boilerplateLines(content []byte) []int {
	var numbers []int
	number := 0
	for line := range bytes.Lines(content) {
		number++
		if number > headerLines {
			break
		}
		if boilerplate.Match(bytes.TrimRight(line, "\r\n")) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
