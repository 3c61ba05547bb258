package page

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"strconv"

	"graft/blueprint"
)

// maxUnstreamedBytes bounds an archive that goes in a reply, over a transport that cannot stream one.
const maxUnstreamedBytes = 6 << 20

// Archive is a ZIP file to save.
type Archive struct {
	Name string `json:"name"`
	// Data is in base64.
	Data string `json:"data"`
}

type streamKey struct{}

// Streaming lets the request that is handled under a context write its archive as it is made, to what begin gives.
// The reply then holds nothing but the error, if the archive could not be completed.
func Streaming(ctx context.Context, begin func(name string) io.Writer) context.Context {
	return context.WithValue(ctx, streamKey{}, begin)
}

func (h handler) archive(ctx context.Context, request CSVRequest) (*Archive, error) {
	asked, err := request.ViewRequest.checked()
	if err != nil {
		return nil, err
	}
	listed, err := h.page.Archive(ctx, request.ViewRequest.Feature, asked, request.Widget)
	if err != nil {
		return nil, err
	}
	if begin, streams := ctx.Value(streamKey{}).(func(string) io.Writer); streams {
		return nil, listed.Write(ctx, begin(listed.Name))
	}
	if listed.Bytes > maxUnstreamedBytes {
		return nil, blueprint.Say("Here an archive holds at most {size} MB. For a larger one, run graft serve and download it there.", "size", strconv.Itoa(maxUnstreamedBytes>>20)).Err()
	}
	var whole bytes.Buffer
	if err := listed.Write(ctx, &whole); err != nil {
		return nil, err
	}
	return &Archive{Name: listed.Name, Data: base64.StdEncoding.EncodeToString(whole.Bytes())}, nil
}
