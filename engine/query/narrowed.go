package query

// Narrowed says whether the page that shows the feature decides which records the rows are made of.
func (q *Query) Narrowed() bool { return len(q.lineage.pageKeys) > 0 }
