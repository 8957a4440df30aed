package lint

import (
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/suites"
)

// design is one that was read, and its path.
type design struct {
	*suites.Design
	file string
}

// apply puts what the designs make of the suites in the place of those. With no suite, it adds the tools that they add.
func (in *Input) apply(designs []design) error {
	if len(designs) == 0 {
		return nil
	}
	originals := in.Suites
	in.Suites = nil
	for _, suite := range originals {
		isItsOwn := func(set Set) bool { return set.File == suite.File }
		in.Sets = slices.DeleteFunc(in.Sets, isItsOwn)
	}
	var problems []error
	for _, d := range designs {
		if len(originals) == 0 {
			in.Sets = append(in.Sets, Set{File: d.file, Tools: d.Added()})
			continue
		}
		translations, err := d.Translate(originals...)
		problems = append(problems, err)
		for _, translation := range translations {
			in.AddSuite(translation.Suite)
		}
	}
	return errors.Join(problems...)
}
