package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"graft/internal/setup"
)

// Serve answers one request. A refusal is an ordinary reply; the error is only that of writing it.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	reply, err := answer(ctx, in)
	if err != nil {
		reply = Reply{Error: err.Error()}
	}
	reply.Version = Version
	return json.NewEncoder(out).Encode(reply)
}

func answer(ctx context.Context, in io.Reader) (Reply, error) {
	request, err := readRequest(in)
	if err != nil {
		return Reply{}, err
	}
	options, err := setup.FromPlugin(request.Profile, request.Settings, request.Token)
	if err != nil {
		return Reply{}, err
	}
	graft, err := setup.Open(ctx, options)
	if err != nil {
		return Reply{}, err
	}
	defer graft.Close()
	return session{graft, options.Scope()}.answer(ctx, request)
}

func readRequest(in io.Reader) (request Request, err error) {
	data, err := io.ReadAll(io.LimitReader(in, MaxRequestBytes+1))
	if err != nil {
		return request, err
	}
	if len(data) > MaxRequestBytes {
		return request, fmt.Errorf("the request is larger than %d bytes", MaxRequestBytes)
	}
	if err := checkVersion(data); err != nil {
		return request, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return request, fmt.Errorf("the request is malformed: %w", err)
	}
	if !filepath.IsAbs(request.Profile) {
		return request, errors.New("profile must be the absolute path of a Hermes profile's folder")
	}
	if request.Tool == nil && request.Page == nil && request.Owner == nil && !request.Check && !request.Renderer && !request.Board {
		return request, errors.New("the request asks for nothing; give tool, page, owner, check, renderer or board")
	}
	return request, nil
}

// checkVersion comes first, so that another version's fields are not reported as mistakes.
func checkVersion(data []byte) error {
	var head struct{ Version int }
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return fmt.Errorf("the request is not one JSON object: %w", err)
	case head.Version > Version:
		return fmt.Errorf("the plugin speaks version %d and this graft program version %d; update the program", head.Version, Version)
	case head.Version < Version:
		return fmt.Errorf("the plugin speaks version %d and this graft program version %d; install the plugin again", head.Version, Version)
	}
	return nil
}
