package declared

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graft/connectors"
)

func openFile(t *testing.T, given Manifest) (s *trial, notes string) {
	t.Helper()
	m, said, err := Infer(t.Context(), "rows", given)
	if err != nil {
		t.Fatal(err)
	}
	for _, note := range said {
		notes += note.Text
	}
	return openManifest(t, m), notes
}

func TestAFileIsReadWithoutDamage(t *testing.T) {
	const plain = "id=1,2 name='Ann','Bob' rate=1.5,20"
	for name, c := range map[string]struct {
		file, rows, note string
		Reading
	}{
		"plain":                  {file: "Name,Rate\nAnn,1.5\nBob,20", rows: plain},
		"from Excel":             {file: "\uFEFFsep=;\r\nName;Rate\r\nAnn;1,5\r\nBob;20\r\n;\r\n", rows: plain},
		"UTF-16 with tabs":       {file: "\xff\xfeA\x00\t\x00B\x00\n\x00\xe4\x00\t\x002\x00", rows: "id=1 a='ä' b=2"},
		"Windows-1252":           {file: "A,B\n\xe4,2\n", Reading: Reading{Encoding: "windows-1252"}, rows: "id=1 a='ä' b=2"},
		"title and total":        {file: "Rates,\n\nName,Rate\nAnn,1.5\n\nBob,20\nTotal,21.5\n\nFrom the payroll\n", rows: plain, note: "1, 7, 9"},
		"a row named Total":      {file: "Name,Rate\nAnn,1\nTotal,20\n", rows: "id=1,2 name='Ann','Total' rate=1,20"},
		"one column":             {file: "Name\nAnn\nBob\n", rows: "id=1,2 name='Ann','Bob'"},
		"quotes":                 {file: "A,B\n\"x, \"\"y\"\"\nz\",5\" disk\n", rows: "id=1 a='x, \"y\"\nz' b='5\" disk'"},
		"headings":               {file: "Größe (cm),2027,名前,in,,a,A,% done\n1,2,3,4,5,6,7,8\n", rows: "id=1 grosse_cm=1 column_2027=2 column_3=3 in_=4 column_5=5 a=6 a_2=7 percent_done=8", note: "“2027”"},
		"codes":                  {file: "zip,long,phone,part,room\n01234,9007199254740993,+4930123456,12E3,RM101\n", rows: "id=1 zip='01234' long='9007199254740993' phone='+4930123456' part='12E3' room='RM101'"},
		"a faulty cell":          {file: "a,b\n-,-\n1,45-\n2,1\n#DIV/0!,2\n", rows: "id=1,2,3 a='1','2','#DIV/0!' b=-45,1,2", note: "holds “#DIV/0!”"},
		"one column with commas": {file: "Amount\n1,5\n2,25\n", rows: "id=1,2 amount=1.5,2.25"},
		"sixteen digits":         {file: "a,b\n4111111111111111,1.2E+17\n", rows: "id=1 a='4111111111111111' b='1.2E+17'"},
		"no values":              {file: "a,b,c\n1,NA,\nn/a,x,\n", rows: "id=1,2 a=1,_ b='NA','x' c=_,_"},
		"units":                  {file: "a,b,c,d\n\"$1,200.50\",25%,€5,5%\n($3),7.5%,$5,5\n", rows: "id=1,2 a=1200.5,-3 b=0.25,0.075 c='€5','$5' d='5%','5'"},
		"open number":            {file: "a;b\n1,250;x\n", rows: "id=1 a='1,250' b='x'", note: "--decimal"},
		"settled number":         {file: "a;b\n1,250;x\n", Reading: Reading{Decimal: ","}, rows: "id=1 a=1.25 b='x'"},
		"by another column":      {file: "a;b\n1.250;0,5\n", rows: "id=1 a=1250 b=0.5"},
		"mixed marks":            {file: "a;b\n1.5;x\n2,5;y\n", rows: "id=1,2 a='1.5','2,5' b='x','y'"},
		"open date":              {file: "a\n01/02/2027\n", rows: "id=1 a='01/02/2027'", note: "--dates"},
		"short year":             {file: "a\n24/03/15\n", rows: "id=1 a='24/03/15'", note: "--dates"},
		"settled date":           {file: "a\n01/02/27\n", Reading: Reading{Dates: "mdy"}, rows: "id=1 a=2027-01-02"},
		"dates":                  {file: "a,b,c\n01/02/2027,1.2.2027,3 March 2027\n13/02/2027,,2027-03-04\n", rows: "id=1,2 a=2027-02-01,2027-02-13 b=2027-02-01,_ c=2027-03-03,2027-03-04"},
		"times":                  {file: "a,b\n2027-07-01 12:00,1/13/2027 12:30 AM\n2027-07-01T12:00:00.5-04:00,\n", rows: "id=1,2 a=2027-07-01T10:00:00Z,2027-07-01T16:00:00Z b=2027-01-12T23:30:00Z,_"},
		"truths":                 {file: "a,b\nTRUE,NO\nfalse,SE\n", rows: "id=1,2 a=true,false b='NO','SE'"},
		"ids":                    {file: "ID,a\n10,x\n9,y\n", rows: "id=9,10 a='y','x'"},
		"ids from zero":          {file: "ID,a\n0,x\n1,y\n", rows: "id='0','1' a='x','y'"},
		"repeated ids":           {file: "ID,a\n7,x\n7,y\n", rows: "id=1,2 given_id=7,7 a='x','y'", note: "given_id"},
		"JSON lines":             {file: "{\"name\":\"Ann\",\"rate\":1.5}\n{\"rate\":20,\"name\":\"Bob\"}\n", rows: plain},
		"wrapped JSON":           {file: `{"url":"x","data":{"items":[{"name":"Ann","rate":1.5},{"name":"Bob","rate":2e1}]}}`, rows: plain},
		"JSON's types": {
			file: `[{"id":12345678901234567890,"zip":"007","n":"5","due":"2027-03-01","owner":null,"tags":[]},
				{"id":2,"owner":{"fullName":"Ann"},"tags":[{"name":"a"},{"name":"b"}],"a.b":true}]`,
			rows: "id='12345678901234567890','2' zip='007',_ n='5',_ due=2027-03-01,_ owner_fullname=_,'Ann' tags_name=[],['a','b'] a_b=_,true",
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := tempFile(t, c.file)
			given, _, err := LoadManifest(file, c.Reading)
			if err != nil {
				t.Fatal(err)
			}
			s, notes := openFile(t, *given)
			s.expect(connectors.Recent, "rows", c.rows, "")
			if !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("got the notes %q, want %q", notes, c.note)
			}
		})
	}
}

func TestAFileThatIsNoTableIsRefusedWithTheCause(t *testing.T) {
	for content, cause := range map[string]string{
		"": "is empty", "PK\x03\x04": "workbook", "a,b\n\xe4,1\n": "--encoding", "a,b\n1,2\n1,2,3\n1,2\n": "Line 3",
		"a,b\n1,\"2": "not closed", "a,b,c\n1,2,3\n4,5": "breaks off in line 3", "[\n{\"a\":1},\n{": "line 3", "[1, 2]": "no table", `{"a": 1}`: "no table",
	} {
		file := write(t, filepath.Join(t.TempDir(), map[bool]string{true: "a.json", false: "a.csv"}[content == "[1, 2]"]), content)
		if _, _, err := Infer(t.Context(), "rows", Manifest{File: file}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want %q", content, err, cause)
		}
	}
}

func TestAJSONFileWithSeveralListsHasATableForEach(t *testing.T) {
	s, _ := openFile(t, Manifest{File: tempFile(t, `{"People": [{"name": "Ann"}], "days off": [{"day": "2027-01-01"}]}`)})
	s.expect(connectors.Recent, "people", "id=1 name='Ann'", "")
	s.expect(connectors.Recent, "days_off", "id=1 day=2027-01-01", "")
}

func TestAFileIsFollowedAsItIsEdited(t *testing.T) {
	file := tempFile(t, "Name,Rate\nAnn,1\nBob,2\n")
	s, _ := openFile(t, Manifest{File: file})
	first := s.sync(connectors.Poll)
	if again := s.sync(connectors.Anew); again.Version != first.Version {
		t.Error("the same rows have another version")
	}

	// Rows keep their ids through a line inserted above, an edit, and columns that are moved or added.
	write(t, file, "rate,Note,NAME\n5,,Cy\n1,,Ann\n3,,Bob\n")
	const edited = "id=1,2,3 name='Ann','Bob','Cy' rate=1,3,5"
	s.expect(connectors.Poll, "rows", edited, "")

	for content, fault := range map[string]string{"Name,Price\nAnn,1\n": "has no “Rate”", "Name,Rate\nAnn,1\nBo": "breaks off", "": "is empty"} {
		write(t, file, content)
		s.expect(connectors.Poll, "rows", edited, fault)
	}
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	s.expect(connectors.Poll, "rows", edited, "is missing")

	write(t, file, "Name;Rate\nAnn;1,250\nBob;007\n")
	s.expect(connectors.Poll, "rows", "id=1,2 name='Ann','Bob' rate=_,_", "gap: In row 2, “1,250”")
}

func TestRowsPastTheLimitAreAGap(t *testing.T) {
	file := tempFile(t, "id\n1\n")
	s, _ := openFile(t, Manifest{File: file})
	var content strings.Builder
	for id := range maxRows + 1 {
		fmt.Fprintln(&content, id+1)
	}
	write(t, file, "id\n"+content.String())
	if reading := s.sync(connectors.Recent); reading.Snapshot.Tables["rows"].Len != 0 || !strings.Contains(faults(reading), "gap: rows has more than") {
		t.Errorf("got %d rows and %q", reading.Snapshot.Tables["rows"].Len, faults(reading))
	}
}

// FuzzFile checks that whatever can be added can then be read whole.
func FuzzFile(f *testing.F) {
	for _, seed := range []string{".,0\n1,2", `[{".":1,"":{"*":2}},{"a":[[1]]}]`, "T,\n\nid;b\n1;1,5\nTotal;1,5\n", "a,b\n\"x\",01/13/2027 1:00 pm\n", `{"a":[{"id":1,"b":{"c":[{"d":null}]}}]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		m, _, err := Infer(t.Context(), "rows", Manifest{File: tempFile(t, content)})
		if err != nil {
			return
		}
		if _, err := ReadManifest([]byte(m.Indented())); err != nil {
			t.Fatalf("%v in %s", err, m.Indented())
		}
		if fault := faults(openManifest(t, m).sync(connectors.Recent)); fault != "" {
			t.Fatalf("%s in %s", fault, m.Indented())
		}
	})
}
