package renderer_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"testing"

	"graft/renderer"
)

const mostGzippedBytes = 90_000

func TestTheBundleInThePageStaysSmall(t *testing.T) {
	bundle, err := renderer.Bundles.ReadFile("dist/page.js")
	if err != nil {
		t.Fatal(err)
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(bundle)
	if err := errors.Join(err, packer.Close()); err != nil {
		t.Fatal(err)
	}
	if packed.Len() > mostGzippedBytes {
		t.Errorf("page.js is %d bytes gzipped; the limit is %d", packed.Len(), mostGzippedBytes)
	}
}
