package declared

import (
	"slices"
	"strings"
	"testing"
)

func TestSubtotalsAreLeftOutAndRowsAreNot(t *testing.T) {
	for file, want := range map[string][]int{
		"Name,Sum of hours|Ann,1|Bob,2|Subtotal,3|Cy,4|Subtotal,4|Total,7":                             {4, 6, 7},
		"Team,Name,Hours|North,Ann,1|North Total,,1|South,Bob,2|,Cy,4|South Total,,6|Grand Total,,7":   {3, 6, 7},
		"Name;Hours|Ann;1,5|Bob;-2,5|Zwischensumme;-1,0|Cy;4":                                          {4},
		"Name,Hours|Ann,1|Total,1|Bob,2|Total,2|Cy,5":                                                  {3, 5},
		"Name,Hours|Ann,1|Bob,2|Total Q1,3|Cy,4|Total Q2,4":                                            {4, 6},
		"Name,Rate,Hours|Ann,10,1|Bob,20,2|Subtotal,15,3|Cy,5,5":                                       {4},
		"A,B,N|x,p,1|,Subtotal,1|y,q,2|,Subtotal,2|y,r,4|,Subtotal,4|y Total,,6|z,s,9":                 {3, 5, 7, 8},
		"Name,Hours|Ann,1|Subtotal,9|Bob,2|Cy,3|Subtotal,5|Di,1":                                       {6},
		"Name,Hours|Ann,1|Bob,2|Subtotal,3|Cy,4|Total,10":                                              {4, 6},
		"Name,Hours|Ann,1|Total,20|Bob,2":                                                              nil,
		"Name,Hours|Shell,5|Total,5|BP,2":                                                              nil,
		"Name,Hours|Shell,5|Total Energies,5|BP,2":                                                     nil,
		"Name,Hours|Ann,0|Bob,0|Total,0|Cy,2":                                                          nil,
		"ID,Name,Hours|1,Shell,5|2,BP,6|3,Total,7|4,Eni,8":                                             nil,
		"Task,Owner,Hours|Plan,Ann,1|Build,Bob,2|Fix the total,Cy,3|Ship,Di,1":                         nil,
		"Task,Owner,Hours|Plan,Ann,1|Build,Bob,2|Plain row whose figure is the sum above,,3|Ship,Di,1": nil,
	} {
		s, err := parseSheet(strings.ReplaceAll(file, "|", "\n")+"\n", "hours.csv")
		if err != nil {
			t.Fatal(err)
		}
		if rows := strings.Count(file, "|") - len(want); !slices.Equal(s.leftOut, want) || len(s.records) != rows {
			t.Errorf("%s: %d rows without the lines %v, want %d without %v", file, len(s.records), s.leftOut, rows, want)
		}
	}
}
