package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "pack")
}

var _ = DescribeTable("a version", func(version, wantPython, wantNPM string) {
	forPython, forNPM := versions(version)
	Expect([]string{forPython, forNPM}).To(Equal([]string{wantPython, wantNPM}))
},
	Entry(nil, "v1.2.3", "1.2.3", "1.2.3"),
	Entry(nil, "1.2.3-beta.4", "1.2.3b4", "1.2.3-beta.4"),
	Entry(nil, "My test", "0.0.0+buildmytest", "0.0.0-buildmytest"),
)

var _ = DescribeTable("a package installs the command, offline", func(probe, install string) {
	if exec.Command("sh", "-c", probe).Run() != nil {
		Skip("this needs " + probe)
	}
	folder := GinkgoT().TempDir()
	binary := Write("tooltrial", "#!/bin/sh\necho ran \"$@\"\n")
	Expect(run([]string{"0.1.0", runtime.GOOS + "/" + runtime.GOARCH, binary, folder})).To(Succeed())
	command := exec.Command("sh", "-c", install+" >&2 && here/bin/tooltrial 'a b'")
	command.Dir = folder
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(folder, "home")}
	command.Stderr = GinkgoWriter
	Expect(string(Must(command.Output()))).To(Equal("ran a b\n"))
},
	Entry("with pip", "python3 -m pip --version", "python3 -m pip install --no-index --target here ./*.whl"),
	Entry("with npm", "npm --version", "npm install --offline --no-audit --global --prefix here ./*.tgz"),
)
