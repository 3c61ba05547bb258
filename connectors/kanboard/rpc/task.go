package rpc

// Task has the fields that every reply about a task shares.
type Task struct {
	ID          Int   `json:"id"`
	Project     Int   `json:"project_id"`
	Title       Text  `json:"title"`
	Description Text  `json:"description"`
	Color       Text  `json:"color_id"`
	Priority    Int   `json:"priority"`
	Score       Int   `json:"score"`
	Estimated   Float `json:"time_estimated"`
	Spent       Float `json:"time_spent"`

	Due      Int `json:"date_due"`
	Started  Int `json:"date_started"`
	Created  Int `json:"date_creation"`
	Modified Int `json:"date_modification"`
	Moved    Int `json:"date_moved"`

	Column   Int `json:"column_id"`
	Swimlane Int `json:"swimlane_id"`
	Category Int `json:"category_id"`
	Owner    Int `json:"owner_id"`
	Creator  Int `json:"creator_id"`

	RepeatStatus  Int `json:"recurrence_status"`
	RepeatTrigger Int `json:"recurrence_trigger"`

	// Only a search or a board gives these.
	OwnerName     Text `json:"assignee_name"`
	OwnerUsername Text `json:"assignee_username"`
	SubtasksDone  Int  `json:"nb_completed_subtasks"`
}
