package main

import (
	"fmt"
	"slices"
	"time"
)

// timings is a table of times. Its first row is the peer, to which the others are compared.
type timings struct {
	names []string
	times map[string][]time.Duration
}

func (t *timings) add(name string, took time.Duration) {
	if t.times == nil {
		t.times = map[string][]time.Duration{}
	}
	if t.times[name] == nil {
		t.names = append(t.names, name)
	}
	t.times[name] = append(t.times[name], took)
}

func (t *timings) print(title string) {
	fmt.Printf("| %s | Runs | Median | Ratio |\n|---|--:|--:|--:|\n", title)
	for _, name := range t.names {
		fmt.Printf("| %s | %d | %d ms | %.4f |\n", name, len(t.times[name]), t.median(name).Milliseconds(), t.median(name).Seconds()/t.median(t.names[0]).Seconds())
	}
}

func (t *timings) median(name string) time.Duration {
	return slices.Sorted(slices.Values(t.times[name]))[len(t.times[name])/2]
}
