package engine

import "slices"

// supplied is the date of the oldest dataset that a table's rows come from; empty when none does.
func (p *Plan) supplied(name string) (oldest string) {
	sources := []string{name}
	for next := 0; next < len(sources); next++ {
		for _, q := range p.doc.Queries {
			if q.ID == sources[next] {
				sources = append(sources, slices.DeleteFunc(q.Sources(), func(source string) bool { return slices.Contains(sources, source) })...)
			}
		}
	}
	for _, dataset := range p.doc.Data {
		if slices.Contains(sources, dataset.ID) && (oldest == "" || dataset.AsOf < oldest) {
			oldest = dataset.AsOf
		}
	}
	return oldest
}
