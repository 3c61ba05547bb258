package expr

import (
	"math"
	"strconv"
	"testing"
	"time"
)

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	english, german := numberReader{usualGroup: ","}, numberReader{usualGroup: "."}
	for _, test := range []struct {
		reader  numberReader
		want    float64
		written []string
	}{
		{english, 1250, []string{"1250", " +1250 ", "1250.", "1,250.00", "1.250,00", "1 250", "1'250", "$1,250", "¥1,250", "1.25e3", "１，２５０．０", "1250,-"}},
		{english, 1250.5, []string{"1 250,50", "1\u202f250,50\u00a0€", "CHF 1’250.50", "R$ 1.250,50", "1250,500", "١٬٢٥٠٫٥", "Fr. 1250.50", "1 250,5 zł"}},
		{english, 12.5, []string{"12,5", "12.5", "12,50 EUR", "12.5%", "12,5 %", "US$12.50", "EUR12.5"}},
		{english, 45, []string{"€45", "45€", "€ 45", "45 euros", "045", "45 kr.", "Rs.45"}},
		{english, -45, []string{"-€45", "€-45", "−45", "-45 €"}},
		{english, 0.125, []string{"0,125", "0.125", ".125", "$.125", "1.25E-1"}},
		{english, 1250000, []string{"1,250,000", "1.250.000", "12,50,000", "1 250 000"}},
		{english, 2.375, []string{"2.375"}},
		{english, 0, []string{"-0", "-0,00"}},
		{english, nan, []string{
			"1,250", "1.250", "2,375", "€1.250", "", "n/a", "€", "-", "5-8", "2k", "3 h", "45¢", "(45)", "--5", "-€-5", "1,2,3", "1.2.3", "12,34.5", "1 2", "1,250.000,5",
			"v2", "top 10", "10²", "½", "$5 €", "$5%", "0x10", "1_000", "1e999", "NaN", "Inf", "2027-03-01", "01.03.2027", "1:30", "5, 6", "1.5 250",
		}},
		{german, nan, []string{"2.375", "1,250", "1,250 €"}},
		{german, 1250, []string{"1.250 €", "1.250,00"}},
		{numberReader{point: "."}, 1250, []string{"1,250"}},
		{numberReader{point: "."}, 1.25, []string{"1.250"}},
		{numberReader{point: "."}, nan, []string{"12,5"}},
		{numberReader{point: ","}, 1250, []string{"1.250"}},
		{numberReader{point: ","}, 1.25, []string{"1,250"}},
	} {
		for _, written := range test.written {
			got, ok := test.reader.read(written)
			if ok == math.IsNaN(test.want) || ok && math.Float64bits(got) != math.Float64bits(test.want) {
				t.Errorf("%+v reads %q as %v (%v), want %v", test.reader, written, got, ok, test.want)
			}
		}
	}
}

func TestDatesAsPeopleTypeThem(t *testing.T) {
	for _, test := range []struct {
		order, want string
		written     []string
	}{
		{"", "2027-03-05", []string{
			"2027-03-05", " 2027-3-5 ", "2027/03/05", "2027.03.05", "2027-03-05 17:30", "2027-03-06T01:00:00+09:00", "05.03.2027", "5. 3. 2027",
			"5 March 2027", "Mar 5, 2027, 5:00 PM", "March 5th, 2027", "05-Mar-2027", "5. März 2027", "5 de marzo de 2027", "5 марта 2027 г.", "2027年3月5日",
		}},
		{"", "2027-03-25", []string{"25/03/2027", "03/25/2027", "25-03-2027 09:00"}},
		{"", "2027-03-03", []string{"3/3/2027"}},
		{"", "", []string{"05/03/2027", "5-3-2027", "25/03/27", "2027-02-30", "2027-25-03", "March 2027", "before 5 March 2027", "5 lis 2027", "soon", "20270305"}},
		{dayFirst, "2027-03-05", []string{"05/03/2027", "March 5 2027", "2027-03-05"}},
		{monthFirst, "2027-03-05", []string{"03/05/2027", "03.05.2027", "5 March 2027"}},
		{monthFirst, "", []string{"25/03/2027"}},
	} {
		for _, written := range test.written {
			got := ""
			if day, ok := (dateReader{Calendar{Zone: time.UTC}, test.order}).read(written); ok {
				got = Civil(day).Format(time.DateOnly)
			}
			if got != test.want {
				t.Errorf("%q in the order %q is %q, want %q", written, test.order, got, test.want)
			}
		}
	}
}

// FuzzReading holds that whatever is read can be written and read again as the same value.
func FuzzReading(f *testing.F) {
	for _, seed := range []string{"-€1.250,50", "1e3 %", "5. März 2027", "03/25/2027 5:00 pm"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		numbers, dates := numberReader{usualGroup: ","}, dateReader{Calendar: Calendar{Zone: time.UTC}}
		if x, ok := numbers.read(written); ok {
			if again, _ := numbers.read(strconv.FormatFloat(x, 'g', -1, 64)); again != x {
				t.Errorf("%q is %v, and then %v", written, x, again)
			}
		}
		if day, ok := dates.read(written); ok {
			if again, _ := dates.read(Civil(day).Format(time.DateOnly)); again != day {
				t.Errorf("%q is day %d, and then %d", written, day, again)
			}
		}
	})
}
