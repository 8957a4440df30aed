package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// stamp is the time of every file in a package.
var stamp = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// writeWheel puts the binary among the wheel's scripts, which an installer copies to the path as they are.
func writeWheel(folder, version string, system platform, binary file) error {
	stem := "tooltrial-" + version
	info := stem + ".dist-info/"
	wheel := "Wheel-Version: 1.0\nGenerator: tooltrial\nRoot-Is-Purelib: false\n"
	for tag := range strings.SplitSeq(system.wheelTags, ".") {
		wheel += "Tag: py3-none-" + tag + "\n"
	}
	metadata := fmt.Sprintf("Metadata-Version: 2.1\nName: tooltrial\nVersion: %s\nSummary: %s\n", version, summary)
	binary.name = stem + ".data/scripts/" + binary.name
	files := []file{binary, {info + "METADATA", 0o644, []byte(metadata)}, {info + "WHEEL", 0o644, []byte(wheel)}}
	var record []byte
	for _, f := range files {
		sum := sha256.Sum256(f.data)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]),
			len(f.data))
	}
	files = append(files, file{info + "RECORD", 0o644, append(record, info+"RECORD,,\n"...)})

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: stamp}
		header.SetMode(f.mode)
		w, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := w.Write(f.data); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, stem+"-py3-none-"+system.wheelTags+".whl"), packed.Bytes(), 0o666)
}
