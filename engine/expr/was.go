package expr

import (
	"github.com/google/cel-go/common/ast"

	"graft/engine/table"
)

// Was names the function that reads a field at an earlier time. Its node has the record, the field's name and the time.
const Was = "was"

var wasFunction = function{
	name: Was, usage: "was(field, time)",
	doc:   "A task's field at that time, as in was(due, add_days(now, -7)) or was(task.owner, at). Missing if it did not exist, or where history cannot tell.",
	forms: []form{{params: takes(some, instant), result: some}},
}

var lookBack = &form{cost: 8, run: func(c call) table.Column {
	field, _ := c.node.Args[1].Text()
	return c.data.Was(c.Stretch(c.args[0], c.n).(table.Refs), field, c.args[2].(table.Times))
}}

// lowerWas takes its first argument for the name of a field, which it does not read.
func (c *compilation) lowerWas(e ast.Expr, field, time *Node) *Node {
	var record *Node
	var fault *Fault
	switch {
	case field.Kind == Member:
		var own *Node
		own, fault = c.scope.Of(field.Args[0].Type.Entity).RecordOf(field.Name)
		record = field.Args[0]
		if fault == nil && own.Type.Entity != record.Type.Entity { // a joined row, which holds its record
			record = (&Node{Kind: Member, Name: own.Name, Type: own.Type, Args: []*Node{record}}).inherit()
		}
	case field.Kind == Name && !field.Shared():
		record, fault = c.scope.RecordOf(field.Name)
	default:
		fault = &Fault{Message: "was takes a field of a task first", Hint: "write was(due, time) or was(task.due, time), with no quotes"}
	}
	if fault != nil {
		return c.fault(e, fault.Message, fault.Hint)
	}
	args := []*Node{record, textLiteral(field.Name), converted(time, instant)}
	return (&Node{Kind: Call, Name: Was, Type: field.Type, Args: args, form: lookBack}).inherit()
}
