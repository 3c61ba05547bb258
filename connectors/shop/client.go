package shop

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/natefinch/atomic"

	"graft/connectors/permit"
)

// client stands where a real connector calls its app's API.
type client struct {
	file string
	// lock lets one of Graft's processes at a time refresh or write.
	lock permit.Pool
}

type order struct {
	Item   string   `json:"item"`
	Price  float64  `json:"price"`
	Status string   `json:"status"`
	Notes  []string `json:"notes,omitempty"`
}

// orders gives every order by its id.
func (c client) orders() (orders map[string]order, err error) {
	data, err := os.ReadFile(c.file)
	if err != nil {
		return nil, fmt.Errorf("the shop cannot be read: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // setStatus would drop them
	if err := decoder.Decode(&orders); err != nil {
		return nil, fmt.Errorf("%s does not hold orders by id: %w", c.file, err)
	}
	for id, o := range orders {
		if id == "" || !slices.Contains(statuses, o.Status) {
			return nil, fmt.Errorf("in %s, the order %q needs an id and one of the statuses %q", c.file, id, statuses)
		}
	}
	return orders, nil
}

func (c client) setStatus(id, status string) error {
	orders, err := c.orders()
	if err != nil {
		return err
	}
	changed, found := orders[id]
	if !found {
		return fmt.Errorf("there is no order %s", id)
	}
	changed.Status = status
	orders[id] = changed
	return writeJSON(c.file, orders)
}

// writeJSON replaces a file at once, so that no reader sees half of it.
func writeJSON(file string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(file, bytes.NewReader(data))
}
