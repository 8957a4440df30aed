package exports_test

import (
	"io/fs"

	"github.com/tooltrial/tooltrial/suites/examples"
)

func _() {
	is[func() fs.FS](examples.Files)
}
