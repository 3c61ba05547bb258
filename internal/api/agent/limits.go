package agent

import (
	"time"

	"graft/internal/service"
)

const (
	// MaxResult bounds a result, in characters. The smallest model that Hermes allows takes 38,400.
	MaxResult = 30_000
	// maxText bounds one of the app's texts within a row.
	maxText = 2_000
	// maxRow bounds one row, and leaves room beside it for warnings and caveats.
	maxRow = MaxResult / 2
	// maxError is below the length at which Hermes cuts an error.
	maxError = 1_500

	defaultSample = 12
	// rowsPerCall is the most rows that one call asks the engine for; MaxResult usually cuts sooner.
	rowsPerCall = 200
	// previewRows is how much of each widget a publish shows.
	previewRows = 15
)

// inTime keeps a call within the time limits of MCP clients. What has been read by then is kept for the next call.
var inTime = service.Refresh{Within: 40 * time.Second}
