package schema

// Relax names the checks that a suite lets go, since the code behind its tools does not make them.
type Relax struct {
	// Formats leaves every "format" unchecked, and Patterns every "pattern".
	Formats, Patterns bool
	// Offsets accepts a date-time that has no offset from UTC.
	Offsets bool
	// Unicode also accepts text that fits a pattern when \w, \d and \b cover every script.
	Unicode bool
}

// RelaxNames are the names that a suite's relax key takes.
var RelaxNames = []string{"formats", "patterns", "offsets", "unicode"}

// ParseRelax turns on the field of this name, and reports whether there is one.
func ParseRelax(name string, into *Relax) bool {
	switch name {
	case "formats":
		into.Formats = true
	case "patterns":
		into.Patterns = true
	case "offsets":
		into.Offsets = true
	case "unicode":
		into.Unicode = true
	default:
		return false
	}
	return true
}

// Relaxed returns the schema with these checks let go. Its Node lets them go too.
func (s *Schema) Relaxed(relax Relax) *Schema {
	if relax == s.relax {
		return s
	}
	found, ok := s.relaxed.Load(relax)
	if !ok {
		found, _ = s.relaxed.LoadOrStore(relax, newSchema(s.root, relax))
	}
	return found.(*Schema)
}
