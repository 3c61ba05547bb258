package declared

import (
	"cmp"
	"context"
	"encoding/json"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/cache"
	"graft/engine/table"
)

const stateFile = "rows"

// Grant is a source as the owner allowed it. It never changes: another manifest or another tool is another grant.
type Grant struct {
	// ID is random. It names the source's cache, so that no row outlives its grant.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Manifest has its entities, inferred or not.
	Manifest Manifest `json:"manifest"`
	// Folder is where a command runs.
	Folder string `json:"folder,omitempty"`
	// Tools has the digest of each tool that may be called, by name.
	Tools map[string]string `json:"tools,omitempty"`
}

// Options is what a source needs beside its grant.
type Options struct {
	// Secrets has the value of each of the manifest's, by name.
	Secrets map[string]string
	// Dial, if set, makes every connection, and so can forbid addresses.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// CacheDir and LockDir are the home's. All who may read a source share its rows, since none reads with an account of their own.
	CacheDir, LockDir string
	// Now is the clock by which kept rows age. Nil means the real one.
	Now func() time.Time
}

// Source reads what one grant allows. It is safe for any number of goroutines and processes.
type Source struct {
	grant    Grant
	manifest *Manifest
	options  Options
	catalog  *blueprint.Catalog
	dir      cache.Dir

	inRows, inErrors hider
	answered         atomic.Pointer[time.Time]
	snapshots        cache.Snapshots

	mu sync.Mutex
	// loaded is the state file, as it was when it had that checksum.
	loaded   state
	checksum cache.Checksum
}

// Open makes a source, and calls nothing.
func Open(grant Grant, options Options) *Source {
	if options.Now == nil {
		options.Now = time.Now
	}
	s := &Source{
		grant: grant, manifest: &grant.Manifest, options: options, dir: cache.Dir(options.CacheDir).Sub("sources").Sub(grant.ID),
		inRows: newHider(grant.Manifest.Secrets, options.Secrets, minHidden), inErrors: newHider(grant.Manifest.Secrets, options.Secrets, 1),
	}
	s.catalog = s.makeCatalog()
	return s
}

func (s *Source) title() string { return cmp.Or(s.manifest.Title, s.grant.Name) }

// Manifest is the granted one. It must not be changed.
func (s *Source) Manifest() *Manifest { return s.manifest }

// Forget deletes the rows that are kept.
func (s *Source) Forget() error { return os.RemoveAll(string(s.dir)) }

// state is what is kept of each entity, by name. A loaded one is shared, so Sync changes only a copy.
type state map[string]kept

type kept struct {
	// Groups has the rows by the key of their first request. It is nil until they have been read.
	Groups map[string]*group
	// Digest is that of Groups, and Parents that of the rows which they were read for.
	Digest, Parents string
	AsOf            time.Time
	Gap             string `json:",omitempty"`

	// Tried is when the last read ended, Trouble why it failed, and Stamp how the file then stood.
	Tried   time.Time
	Trouble string `json:",omitempty"`
	Stamp   string `json:",omitempty"`
	// NotBefore is when the source may be asked again, after it has refused the secret or asked for a pause.
	NotBefore time.Time `json:",omitzero"`

	// Pages are those of a read that began at Started, and was cut short at Paused.
	Pages           map[string]*page `json:",omitempty"`
	Started, Paused time.Time        `json:",omitzero"`
}

func (s *Source) load() state {
	s.mu.Lock()
	defer s.mu.Unlock()
	if checksum := s.dir.Checksum(stateFile); checksum != s.checksum || s.loaded == nil {
		s.loaded, s.checksum = state{}, checksum
		if data, isWhole := s.dir.Load(stateFile); !isWhole || json.Unmarshal(data, &s.loaded) != nil {
			// A damaged file may have the checksum that the mended one will, so this is not remembered.
			s.loaded = nil
			return state{}
		}
	}
	return s.loaded
}

func (s *Source) save(all state) error {
	data, err := json.Marshal(all)
	if err != nil {
		return err
	}
	return s.dir.Save(stateFile, data)
}

// needed lists the entities that a view reads, each after its parent.
func (s *Source) needed(need connectors.Need) (entities []*Entity) {
	wanted := map[*Entity]bool{}
	for _, name := range need.Fields {
		e := s.manifest.entity(name.Entity)
		if child := s.manifest.entity(name.Field); child != nil && e != nil && s.manifest.parent(child) == e {
			e = child
		}
		for ; e != nil; e = s.manifest.parent(e) {
			wanted[e] = true
		}
	}
	for i := range s.manifest.Entities {
		if e := &s.manifest.Entities[i]; wanted[e] {
			entities = append(entities, e)
		}
	}
	return entities
}

// Everything is the need of a view that reads every entity.
func (s *Source) Everything() (need connectors.Need) {
	for _, e := range s.manifest.Entities {
		need.Fields = append(need.Fields, table.FieldName{Entity: e.Name})
	}
	return need
}
