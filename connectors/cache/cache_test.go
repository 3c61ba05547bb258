package cache_test

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"graft/connectors/cache"
	"graft/engine/table"
)

func TestSegmentsJoinToWhatWasWritten(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.Map(rapid.Int64(), func(n int64) float64 { return float64(n) }), rapid.Just(math.Inf(1)))
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", "a", "\x00"}))
	rapid.Check(t, func(t *rapid.T) {
		var segments []*cache.Segment
		var numbers []float64
		var texts []string
		for _, rows := range rapid.SliceOfN(rapid.IntRange(0, 20), 0, 4).Draw(t, "sizes") {
			n, s := rapid.SliceOfN(number, rows, rows).Draw(t, "numbers"), rapid.SliceOfN(text, rows, rows).Draw(t, "texts")
			w := cache.NewSegmentWriter(rows)
			w.Texts("text", s)
			w.Numbers("number", n)
			segments, numbers, texts = append(segments, cache.ReadSegment(w.Bytes())), append(numbers, n...), append(texts, s...)
		}
		if got := cache.Numbers("number", segments...); !slices.Equal(got, numbers) {
			t.Fatalf("numbers = %v", got)
		}
		got, want := cache.Texts("text", segments...), table.Encode(texts)
		if !slices.Equal(got.Words, want.Words) || !slices.Equal(got.Codes, want.Codes) {
			t.Fatalf("texts = %v", got)
		}
	})
}

func TestADamagedFileIsAbsentUntilPutAgain(t *testing.T) {
	dir, data := cache.Dir(filepath.Join(t.TempDir(), "new")), []byte("some tasks")
	name, err := dir.Put(data)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(string(dir), name)
	whole, _ := os.ReadFile(path)
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{whole[:i], flipped} {
			if err := os.WriteFile(path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if _, ok := dir.Load(name); ok {
				t.Fatalf("%q loads", damaged)
			}
		}
	}
	if _, err := dir.Put(data); err != nil {
		t.Fatal(err)
	}
	if got, ok := dir.Load(name); !ok || string(got) != string(data) {
		t.Errorf("after Put: %q, %v", got, ok)
	}
}

func TestOnlyTheOwnerMayRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	dir := cache.Dir(t.TempDir()).Sub("new")
	if err := dir.Save("file", nil); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{string(dir), filepath.Join(string(dir), "file")} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
}

func TestSnapshotsAreBuiltOncePerVersionAndBounded(t *testing.T) {
	var memo cache.Snapshots
	builds := func(shape, version string, rows int) (built bool) {
		memo.Get(shape, version, func() *table.Snapshot {
			built = true
			return &table.Snapshot{Tables: map[string]*table.Table{"rows": {Len: rows}}}
		})
		return built
	}
	if !builds("a", "1", 1) || !builds("b", "1", 1) || builds("a", "1", 1) || !builds("a", "2", 1) || builds("b", "1", 1) {
		t.Error("a snapshot must be built exactly when its shape or version is new")
	}
	if !builds("huge", "1", 2_000_000) || builds("huge", "1", 2_000_000) || !builds("b", "1", 1) {
		t.Error("a huge snapshot must be kept, and alone")
	}
	for i := range 100 {
		builds(strconv.Itoa(i), "1", 1)
	}
	if !builds("b", "1", 1) {
		t.Error("a shape that is long unused was kept")
	}
}
