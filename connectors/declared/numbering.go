package declared

// number gives ids to rows that have none. A row keeps the number that it had in the last read if it is unchanged,
// or else if it has the same name. So a watch does not take a line that was inserted for a change to all those below it.
func (g *group) number(e *Entity, before *group) {
	if e.fieldIndex("id") >= 0 {
		return
	}
	g.Numbers = make([]int64, len(g.Rows))
	if before != nil {
		name := max(e.fieldIndex(naming(e)), 0)
		g.LastNumber = before.LastNumber
		g.inherit(before, func(r row) string { return encode(r, "") })
		g.inherit(before, func(r row) string { return encode(r[name], "") })
	}
	for i, number := range g.Numbers {
		if number == 0 {
			g.LastNumber++
			g.Numbers[i] = g.LastNumber
		}
	}
}

// inherit gives each row that has no number yet that of an earlier row with the same key, unless another has taken it.
func (g *group) inherit(before *group, key func(row) string) {
	taken, free := map[int64]bool{}, map[string][]int64{}
	for _, number := range g.Numbers {
		taken[number] = true
	}
	for i, number := range before.Numbers {
		if !taken[number] {
			k := key(before.Rows[i])
			free[k] = append(free[k], number)
		}
	}
	for i, r := range g.Rows {
		if g.Numbers[i] != 0 {
			continue
		}
		if k := key(r); len(free[k]) > 0 {
			g.Numbers[i], free[k] = free[k][0], free[k][1:]
		}
	}
}
