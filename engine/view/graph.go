package view

// GraphBody is the body of a dependency graph, laid out in pixels from its top and its leading side.
type GraphBody struct {
	Face       Face        `json:"face"`
	After      string      `json:"after"`
	Width      int         `json:"width"`
	Height     int         `json:"height"`
	NodeWidth  int         `json:"node_width"`
	NodeHeight int         `json:"node_height"`
	Nodes      []GraphNode `json:"nodes"`
	Edges      []GraphEdge `json:"edges"`
	// Unlinked counts the rows that are not drawn, because no dependency touches them.
	Unlinked int `json:"unlinked"`
}

// GraphNode is a row, or something outside the rows that one of them depends on.
type GraphNode struct {
	X int `json:"x"`
	Y int `json:"y"`
	// Row is a position among the widget's rows. Without one, Name and Link stand for the node.
	Row    *int   `json:"row,omitempty"`
	Name   string `json:"name,omitempty"`
	Link   string `json:"link,omitempty"`
	Cyclic bool   `json:"cyclic,omitempty"`
}

// GraphEdge is an arrow from a node to one that depends on it.
type GraphEdge struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Path is SVG path data, with the arrow's head.
	Path   string `json:"path"`
	Cyclic bool   `json:"cyclic,omitempty"`
}
