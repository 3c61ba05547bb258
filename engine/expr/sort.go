package expr

import (
	"cmp"
	"slices"

	"graft/engine/table"
)

// Sort reorders positions by their keys. It is stable, so several keys are applied from the last to the first.
func (m *Machine) Sort(positions []int32, keys []uint64) []int32 {
	const fewRows = 128
	m.Spend(8 * len(positions))
	if len(positions) < fewRows {
		slices.SortStableFunc(positions, func(a, b int32) int { return cmp.Compare(keys[a], keys[b]) })
		return positions
	}
	ordered := table.Gather(keys, positions, missingKey)
	if slices.IsSorted(ordered) {
		return positions
	}
	return radixSort(positions, ordered)
}

// radixSort makes one pass for each byte in which the keys differ.
func radixSort(positions []int32, keys []uint64) []int32 {
	varying := narrowKeys(keys)
	sparePositions, spareKeys := make([]int32, len(keys)), make([]uint64, len(keys))
	for shift := 0; shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var next [256]int32
		for _, key := range keys {
			next[byte(key>>shift)]++
		}
		start := int32(0)
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for i, key := range keys {
			slot := &next[byte(key>>shift)]
			sparePositions[*slot], spareKeys[*slot] = positions[i], key
			*slot++
		}
		positions, sparePositions, keys, spareKeys = sparePositions, positions, spareKeys, keys
	}
	return positions
}

// narrowKeys rebases the keys on the least, with missing just past the greatest, and gives the bits in use.
func narrowKeys(keys []uint64) (varying uint64) {
	least, pastGreatest := uint64(missingKey), uint64(0)
	for _, key := range keys {
		least, pastGreatest = min(least, key), max(pastGreatest, key+1)
	}
	for i, key := range keys {
		keys[i] = min(key, pastGreatest) - least
		varying |= keys[i]
	}
	return varying
}
