package blueprint

// Kind is what sort of value a field or expression gives. Any of them may be missing.
type Kind string

// The kinds.
const (
	KindBool   Kind = "bool"
	KindNumber Kind = "number"
	KindText   Kind = "text"
	KindTime   Kind = "time" // an instant
	KindDate   Kind = "date" // a calendar day in the app user's zone
	KindRef    Kind = "ref"  // a record of an entity, or a row of a query
	KindList   Kind = "list"
	KindMap    Kind = "map" // text by text key
)

// Unit is the length of the period that a date stands for.
type Unit string

// The units. The zero value means Day.
const (
	Day       Unit = "day"
	Week      Unit = "week"
	LocalWeek Unit = "local_week" // starts on the day that is usual in the viewer's locale
	Month     Unit = "month"
	Quarter   Unit = "quarter"
	Year      Unit = "year"
)

// Type is a kind with its details.
type Type struct {
	Kind   Kind
	Entity string // of a ref
	Item   *Type  // of a list
	Unit   Unit   // of a date
}

// The types that need no details.
var (
	Bool   = Type{Kind: KindBool}
	Number = Type{Kind: KindNumber}
	Text   = Type{Kind: KindText}
	Time   = Type{Kind: KindTime}
	Date   = Type{Kind: KindDate}
	Map    = Type{Kind: KindMap}
)

// RefTo is the type of a reference to a record of entity.
func RefTo(entity string) Type { return Type{Kind: KindRef, Entity: entity} }

// ListOf is the type of a list of item.
func ListOf(item Type) Type { return Type{Kind: KindList, Item: &item} }

// String writes the type as an agent reads it, such as "list of →users".
func (t Type) String() string {
	switch t.Kind {
	case KindRef:
		return "→" + t.Entity
	case KindList:
		return "list of " + t.Item.String()
	default:
		return string(t.Kind)
	}
}
