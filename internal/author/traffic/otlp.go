package traffic

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// exportLevels name the lists of an OTLP document above its spans and log records.
var exportLevels = []string{
	"resourceSpans", "resourceLogs", "batches", "scopeSpans", "scopeLogs", "instrumentationLibrarySpans",
}

// exportsOfOne holds, for each list of items, the export request of one item and its scope.
var exportsOfOne = map[string]string{
	"spans":      `{"resourceSpans":[{"scopeSpans":[{"scope":%s,"spans":[%s]}]}]}`,
	"logRecords": `{"resourceLogs":[{"scopeLogs":[{"scope":%s,"logRecords":[%s]}]}]}`,
}

// exportLevel reads one object of those lists. Each item is a record, as one resource may hold a whole export.
func (j *jsonStream) exportLevel() error {
	if j.decoder.PeekKind() != '{' {
		return j.item()
	}
	scope := jsontext.Value("{}")
	return j.within('}', func() error {
		token, err := j.decoder.ReadToken()
		if err != nil {
			return err
		}
		key := token.String()
		switch isList := j.decoder.PeekKind() == '['; {
		case isList && slices.Contains(exportLevels, key):
			return j.within(']', j.exportLevel)
		case isList && exportsOfOne[key] != "":
			return j.within(']', func() error { return j.exportItem(exportsOfOne[key], scope) })
		}
		value, err := j.decoder.ReadValue()
		switch {
		case key == "scope" || key == "instrumentationLibrary":
			scope = value.Clone()
		case err == nil && value.Kind() == '[':
			j.record(gjson.Parse(`{"spans":[]}`)) // a level that we do not know, which must not pass for an empty file
		}
		return err
	})
}

func (j *jsonStream) exportItem(format string, scope []byte) error {
	item, err := j.decoder.ReadValue()
	if err == nil {
		j.record(gjson.Parse(fmt.Sprintf(format, scope, []byte(item))))
	}
	j.unspent = maxRecord
	return err
}
