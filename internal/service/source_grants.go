package service

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/declared"
	"graft/engine/query"
	"graft/internal/store"
	"graft/internal/store/sqlite"
)

const (
	maxSources    = 50
	maxSourceName = 40
	// trialTime bounds the read by which a new source is tried. One that is still answering by then is saved.
	trialTime = 45 * time.Second
)

// SourceReaders is who in a team may read a source.
type SourceReaders struct {
	Everyone bool `json:"everyone"`
	// Logins are the members' user names, or the key of one whose name another has too.
	Logins []string `json:"logins"`
}

// SourceConsent is what the owner adds to a manifest to make it a source.
type SourceConsent struct {
	// Secrets has each one's value, by name. One that is left out is kept from the source that is replaced, if it goes to the same receiver.
	Secrets map[string]string `json:"secrets,omitempty"`
	// Tools has the digest of each tool that the owner was shown, by name.
	Tools map[string]string `json:"tools,omitempty"`
	// Reading is for the draft of a file.
	Reading declared.Reading `json:"reading,omitzero"`
	// Readers, if absent, are those of the source that is replaced, or else only whoever adds it.
	Readers *SourceReaders `json:"readers,omitempty"`
}

// NewSource is a source as the owner adds it.
type NewSource struct {
	Name     string
	Manifest declared.Manifest
	// Folder is where its command runs. Without one, that is where it ran before, or else the user's home.
	Folder string
	// Replace lets it take the name of a source that reads something else.
	Replace bool
	SourceConsent
}

// AddedSource has either the tools that the owner has yet to grant, or the source that was saved.
type AddedSource struct {
	Tools  []declared.Tool `json:"tools,omitempty"`
	Source *SourceStatus   `json:"source,omitempty"`
	// Notes say what was left out of a file, or kept as text.
	Notes []blueprint.Message `json:"notes,omitempty"`
}

// AddSource tries a source and saves it. If one of its tables cannot be read, nothing is saved, and a source of its name stays as it was.
// An MCP server takes two calls. The first, with no Tools, only lists those that the owner must grant.
func (s Owner) AddSource(ctx context.Context, given NewSource) (added AddedSource, err error) {
	if err := s.checkSource(ctx, given.Name, &given.Manifest); err != nil {
		return added, err
	}
	former, err := s.replacedBy(ctx, given)
	if err != nil {
		return added, err
	}
	saved := store.Source{Name: given.Name, GrantID: rand.Text(), PublicOnly: s.config.Remote, Readers: []string{s.config.Member}}
	if former != nil {
		saved.Everyone, saved.Readers = former.Everyone, former.Readers
	}
	if err := s.setReaders(ctx, &saved, given.Readers); err != nil {
		return added, err
	}
	secrets, err := s.secretsFor(given, former)
	if err != nil {
		return added, err
	}
	grant := declared.Grant{ID: saved.GrantID, Name: given.Name, Folder: folderFor(given, former), Tools: given.Tools}
	if grant.Manifest, added.Notes, err = declared.Infer(ctx, given.Name, given.Manifest); err != nil {
		return added, err
	}
	source := declared.Open(grant, s.sourceOptions(secrets, saved.PublicOnly))
	if grant.Manifest.HasTools() && len(given.Tools) == 0 {
		added.Tools, err = source.ListTools(ctx)
		return added, err
	}
	saved.Granted, saved.Given = jsonText(grant), jsonText(given.Manifest)
	if err = trySource(ctx, source); err == nil {
		err = s.saveSource(ctx, saved, secrets)
	}
	if err != nil {
		_ = source.Forget() // the first failure is the cause
		return added, err
	}
	if former != nil {
		if err := s.forgetRows(former.Source); err != nil {
			return added, err
		}
	}
	added.Source, err = s.sourceStatus(ctx, saved, true)
	return added, err
}

// jsonText is for a value that came from JSON.
func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func trySource(ctx context.Context, source *declared.Source) error {
	limited, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	err := source.Sync(limited, source.Everything(), connectors.Anew)
	if limited.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (s *workspace) saveSource(ctx context.Context, saved store.Source, secrets map[string]string) error {
	return sqlite.Transact(ctx, s.home.DB, nil, func(tx *sql.Tx) (err error) {
		saved.Sealed = []byte{}
		if len(secrets) > 0 {
			saved.Sealed, err = store.Seal(s.home.Dir, secrets)
		}
		if err != nil {
			return err
		}
		return errors.Join(store.NewSources(tx).Save(ctx, saved), store.NewSourceDrafts(tx, s.config.Member).Remove(ctx, saved.Name))
	})
}

// checkSourceAdministrator needs no app, where one person or the server's terminal asks.
func (s *workspace) checkSourceAdministrator(ctx context.Context) error {
	if !s.config.Remote {
		return nil
	}
	return s.checkAdministrator(ctx)
}

// checkSource says why this person may not have a source of that name and manifest. It reads and calls nothing that the manifest names.
func (s *workspace) checkSource(ctx context.Context, name string, m *declared.Manifest) error {
	if err := s.checkSourceAdministrator(ctx); err != nil {
		return err
	}
	switch {
	case !query.IsFreeName(name) || len(name) > maxSourceName || !unicode.IsLetter(rune(name[0])):
		meant := declared.NameFor(name)
		return blueprint.Say("A source's name is up to 40 letters, digits and underscores, and no reserved word. Try {name}.", "name", meant[:min(len(meant), maxSourceName)]).Err()
	case slices.ContainsFunc(s.apps, func(app wiredApp) bool { return strings.EqualFold(app.Catalog().App, name) }):
		return blueprint.Say("{name} is the name of an app. Choose another.", "name", name).Err()
	case s.config.Remote && m.URL == "":
		// An administrator of the app need not be trusted with the machine.
		return blueprint.Say("A file or a command can be added only in the server's terminal, with graft sources add.").Err()
	case m.File != "" && !filepath.IsAbs(m.File):
		return blueprint.Say("Give the file's full path.").Err()
	case m.File != "" && s.holdsSecrets(m.File):
		return blueprint.Say("That is one of Graft's own files, which hold its secrets.").Err()
	}
	return nil
}

// holdsSecrets keeps a draft from making a table of the account's token.
func (s *workspace) holdsSecrets(file string) bool {
	wanted, err := os.Stat(file)
	entries, _ := os.ReadDir(s.home.Dir) // the home is open
	return err == nil && slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		own, err := os.Stat(filepath.Join(s.home.Dir, entry.Name()))
		isSecret := strings.HasSuffix(entry.Name(), "-secret") || strings.Contains(entry.Name(), "account") && filepath.Ext(entry.Name()) == ".json"
		return err == nil && isSecret && os.SameFile(own, wanted)
	})
}

// grantedSource is a saved source with its grant decoded.
type grantedSource struct {
	store.Source
	grant declared.Grant
}

// findSource gives nil if there is none of that name.
func (s *workspace) findSource(ctx context.Context, name string) (*grantedSource, error) {
	all, err := s.savedSources(ctx)
	at := slices.IndexFunc(all, func(saved store.Source) bool { return saved.Name == name })
	if at < 0 {
		return nil, err
	}
	grant, err := grantOf(all[at])
	return &grantedSource{all[at], grant}, err
}

// administeredSource finds a source for someone who may change it.
func (s *workspace) administeredSource(ctx context.Context, name string) (*grantedSource, error) {
	if err := s.checkSourceAdministrator(ctx); err != nil {
		return nil, err
	}
	found, err := s.findSource(ctx, name)
	if err == nil && found == nil {
		err = blueprint.Say("There is no source called {name}.", "name", name).Err()
	}
	return found, err
}

// replacedBy gives the source whose name a new one takes, if there is one and it may.
func (s *workspace) replacedBy(ctx context.Context, given NewSource) (*grantedSource, error) {
	former, err := s.findSource(ctx, given.Name)
	if err != nil {
		return nil, err
	}
	if former != nil && !given.Replace && former.grant.Manifest.Target() != given.Manifest.Target() {
		return nil, blueprint.Say("There is already a source called {name}, which reads something else. Choose another name, or add --replace.", "name", given.Name).Err()
	}
	all, err := s.savedSources(ctx)
	if former == nil && len(all) >= maxSources {
		return nil, blueprint.Say("You can have at most {n} sources. Remove one first.", "n", strconv.Itoa(maxSources)).Err()
	}
	return former, err
}

func folderFor(given NewSource, former *grantedSource) string {
	if given.Manifest.Kind() != declared.LocalMCP {
		return ""
	}
	folder, _ := os.UserHomeDir() // with none, the command runs where Graft does
	if former != nil {
		folder = cmp.Or(former.grant.Folder, folder)
	}
	return cmp.Or(given.Folder, folder)
}

// keptSecrets gives those of a replaced source that its successor may go on using.
// What was entered in the server's terminal is never put to use from another machine.
func (s *workspace) keptSecrets(m *declared.Manifest, former *grantedSource) map[string]string {
	if former == nil || !m.SendsSecretsLike(&former.grant.Manifest) || s.config.Remote && !former.PublicOnly {
		return nil
	}
	return s.secretsOf(former.Source)
}

func (s *workspace) secretsFor(given NewSource, former *grantedSource) (map[string]string, error) {
	secrets, kept := map[string]string{}, s.keptSecrets(&given.Manifest, former)
	for _, secret := range given.Manifest.Secrets {
		value := cmp.Or(strings.TrimSpace(given.Secrets[secret.Name]), kept[secret.Name])
		if value == "" || strings.ContainsFunc(value, unicode.IsControl) {
			return nil, blueprint.Say("Enter “{secret}”, on one line.", "secret", cmp.Or(secret.Label, secret.Name)).Err()
		}
		secrets[secret.Name] = value
	}
	return secrets, nil
}

// setReaders leaves them as they are if none are chosen.
func (s *workspace) setReaders(ctx context.Context, saved *store.Source, chosen *SourceReaders) error {
	if chosen == nil {
		return nil
	}
	if s.config.Member == "" {
		return blueprint.Say("Only a team's sources have readers to choose.").Err()
	}
	saved.Everyone, saved.Readers = chosen.Everyone, nil
	for _, login := range chosen.Logins {
		found, err := store.NewMembers(s.home.DB).Find(ctx, login)
		if err != nil || len(found) == 0 {
			return cmp.Or(err, blueprint.Say("{name} is not a member of the team.", "name", login).Err())
		}
		if len(found) > 1 {
			return blueprint.Say("Several members are called {name}. Give the key of one, from graft team list.", "name", login).Err()
		}
		saved.Readers = append(saved.Readers, found[0].Key)
	}
	return nil
}

// SetSourceReaders chooses who in a team may read a source. It takes effect with their next request.
func (s Owner) SetSourceReaders(ctx context.Context, name string, readers SourceReaders) error {
	found, err := s.administeredSource(ctx, name)
	if err != nil {
		return err
	}
	if err := s.setReaders(ctx, &found.Source, &readers); err != nil {
		return err
	}
	return sqlite.Transact(ctx, s.home.DB, nil, func(tx *sql.Tx) error { return store.NewSources(tx).SetReaders(ctx, found.Source) })
}

// RemoveSource deletes a source with its secrets and its kept rows. A feature that uses it says that it is gone.
func (s Owner) RemoveSource(ctx context.Context, name string) error {
	found, err := s.administeredSource(ctx, name)
	if err != nil {
		return err
	}
	if err := store.NewSources(s.home.DB).Remove(ctx, name); err != nil {
		return err
	}
	return s.forgetRows(found.Source)
}

func (s *workspace) forgetRows(saved store.Source) error {
	s.home.sources.Delete(saved.GrantID)
	return declared.Open(declared.Grant{ID: saved.GrantID}, s.sourceOptions(nil, false)).Forget()
}
