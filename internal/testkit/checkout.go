// Package testkit holds what tests in any package need of the machine and the checkout.
package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// root is found at start-up, since a test may change its folder later.
var root = findRoot()

func findRoot() string {
	dir, _ := os.Getwd() // go test starts in the package's folder
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// Repository gives the path of a file of this repository.
func Repository(path string) string { return filepath.Join(root, path) }

// Missing skips a test that lacks a tool, or fails it in CI, where every tool is installed.
func Missing(t testing.TB, tool string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI needs %s", tool)
	}
	t.Skipf("needs %s", tool)
}

// NodeModule gives the folder of one of the renderer's packages, and skips the test if it is not installed.
func NodeModule(t testing.TB, name string) string {
	t.Helper()
	dir := Repository(filepath.Join("renderer", "node_modules", name))
	if _, err := os.Stat(dir); err != nil {
		Missing(t, "Node, with which make test installs "+name)
	}
	return dir
}
