package edit

const (
	// maxText is the length of a title, comment, description or custom value, in bytes: what MySQL's TEXT holds.
	maxText = 65535
	// maxTag and maxCustomName are the widths of Kanboard's columns, in characters.
	maxTag        = 191
	maxCustomName = 50
	// maxWhole is the largest score or priority that Kanboard takes.
	maxWhole = 1<<31 - 1
	maxHours = 1_000_000
	// maxShift is a hundred years, in days.
	maxShift = 36525
	// Kanboard refuses times before 1970 began in UTC, and reads years of four digits.
	firstYear, lastYear = 1971, 9999

	// batchSize keeps a request short where each call costs a slow password hash.
	batchSize = 12
	// fewTasks is how many are read one by one. More are read a project at a time.
	fewTasks = 24
	// fewPerProject is the same for the tags of one project's tasks, and for projects themselves.
	fewPerProject = 2
	// idsPerSearch keeps a search by id within the 1,000 terms that SQLite allows a condition.
	idsPerSearch = 900
	// maxPriorities bounds the picker of a project with a very wide range.
	maxPriorities = 200
	// maxSearched is how many projects are searched for a task that reveals whose a user name is.
	maxSearched = 24
	// maxQuoted is how many characters of a bad value a refusal repeats.
	maxQuoted = 60
	// maxNamed is how many valid values a refusal lists.
	maxNamed = 20

	// lastPosition is past the end of any column.
	lastPosition = 1_000_000
	// dayEnd is the hour that a date alone stands for.
	dayEnd = 17
)
