package table

// Past answers for the recorded entity at earlier times. Its rows are those of the table of the catalog's History.Past.
type Past interface {
	// Of gives the row here of each row of the present table, or NoRow.
	Of(present []int32) []int32
	// At lists the records that are known to have existed at a time. It is not sure if one may just have come or gone.
	At(time int64) (rows []int32, sure bool)
	// Values gives a field of some records, at one time for all or at a time for each, with why any is missing.
	Values(field string, rows []int32, times Times) (Column, []Lack)
	// Watched gives the times at which a field is known for every record of a project, which is a row of its own table.
	// The field "id" stands for the coming and going of records.
	Watched(project int32, field string) Intervals
	// Begun is when the earliest record that a project is known to have had was created, or Forever.
	Begun(project int32) int64
}

// Lack is why a record has no value at some time.
type Lack uint8

// The reasons.
const (
	NoLack   Lack = iota // it has one, or is known to have had none
	NotThere             // the record did not exist
	NotKnown
)
