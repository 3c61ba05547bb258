package blueprint

// History says that an app's past is recorded, which gives a query the key at and expressions was.
type History struct {
	// Of is the entity whose changes are recorded.
	Of string
	// Past describes its records as they stood at some time. A blueprint cannot name it.
	// It has only the fields that history keeps, and those that follow from them.
	Past Entity
	// Present is the field of Past that refers to the record as it is now, and the key of that record's page.
	Present string
	// Created is the field of Past that says when the record came to be.
	Created string
	// Project is the field, of Past and of each recorded entity, by which history is known or not known. It is a page key too.
	Project string
	// Place is the kept field that says where a record is. History is known wherever that is, unless a query reads others.
	Place string
	// Kept lists the fields whose changes are recorded.
	Kept []string
	// Private lists the fields of which it is only recorded that they changed.
	Private []string
	// PresentID is the field of a row of history that holds its record's id, even once that is deleted.
	PresentID string
}

// Recorded describes an entity whose rows come from history, and so are known only for some times.
type Recorded struct {
	// Times are the fields that place a row in time. Of two, the first is its start and the second its end.
	Times []string
	// Watched is the kept field whose changes the rows come from. It is empty if they come from all of them.
	Watched string
	// Field is then the field that names which one, and Kinds has the kept field behind each value of Kind that implies one.
	Field, Kind string
	Kinds       map[string]string
	// Imported says that a period's rows are whole, if it has any, even though nobody watched then.
	Imported bool
	// Parts, if set, has the same rows cut wherever one of their values changed, for as_of to count.
	// It has two more Times, which are the ends of the part. A blueprint cannot name it.
	Parts *Entity
}

// unlisted finds one of the entities that only serve others.
func (c *Catalog) unlisted(name string) (*Entity, bool) {
	if c.History == nil {
		return nil, false
	}
	if c.History.Past.Name == name {
		return &c.History.Past, true
	}
	for _, entity := range c.Entities {
		if recorded := entity.Recorded; recorded != nil && recorded.Parts != nil && recorded.Parts.Name == name {
			return recorded.Parts, true
		}
	}
	return nil, false
}
