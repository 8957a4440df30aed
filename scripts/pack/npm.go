package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// manifest has no scripts and no dependencies, so installing runs and fetches nothing.
type manifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	OS          []string          `json:"os"`
	CPU         []string          `json:"cpu"`
	Bin         map[string]string `json:"bin"`
}

func writeNPM(folder, version string, system platform, binary file) error {
	name := "tooltrial-" + system.npmOS + "-" + system.npmCPU
	text, err := json.MarshalIndent(manifest{
		Name: name, Version: version, Description: summary, OS: []string{system.npmOS}, CPU: []string{system.npmCPU},
		Bin: map[string]string{"tooltrial": binary.name},
	}, "", "  ")
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for _, f := range []file{{"package.json", 0o644, text}, binary} {
		header := &tar.Header{Name: "package/" + f.name, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: stamp}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), compressed.Close()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, name+"-"+version+".tgz"), packed.Bytes(), 0o666)
}
