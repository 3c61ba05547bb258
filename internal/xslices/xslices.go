// Package xslices has what the standard slices package lacks.
package xslices

import "slices"

// Map gives the value of each item, in order. The result is never nil.
func Map[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// Repeat lists one value n times.
func Repeat[T any](value T, n int) []T { return slices.Repeat([]T{value}, n) }

// Filter lists the items to keep, in order, and leaves the given slice as it is.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
