package towns

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"canopy/engine/importer"
)

const (
	ambiguous = "ambiguous"
	notFound  = "not-found"
)

// want is a status, or the start of the place that is found.
func expect(t *testing.T, country string, q importer.Address, want string) {
	t.Helper()
	d, err := New(country)
	if err != nil {
		t.Fatal(err)
	}
	v, err := d.Check(t.Context(), q)
	got := string(v.Status)
	if v.Status == importer.Found {
		got = v.Place
	}
	if err != nil || !strings.HasPrefix(got, want) {
		t.Errorf("%+v with country %q: got %q (%s, %v), want %q", q, country, got, v.Note, err, want)
	}
}

func expectAll(t *testing.T, country string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		expect(t, country, importer.Address{Text: text}, want)
	}
}

func TestFreeText(t *testing.T) {
	expectAll(t, "", map[string]string{
		"3 Quay Road, Leeds, UK":                          "Leeds, England",
		"3 quay road leeds uk":                            "Leeds, England",
		"3 Quay Road\nLeeds\nLS1 4AB":                     "Leeds, England",
		"3 Quay Road, Leeds LS14AB":                       "Leeds, England",
		"3 Quay Road, Leeds, West Yorkshire":              "Leeds, England",
		"3 Quay Road, Leeds, England, United Kingdom":     "Leeds, England",
		"1 High St, Leicester, Leicestershire":            "Leicester, England",
		"1 High St, Bradford, U.K.":                       "Bradford, England",
		"10 Downing Street, London SW1A 2AA":              "London, England",
		"2 Grey St, Newcastle NE1 6EE":                    "Newcastle upon Tyne",
		"4 Mill Lane, Pudsey, Leeds":                      "Leeds, England",
		"3 Quay Rd, Cobh, Co. Cork, Ireland":              "Cobh",
		"5 Dame Street, Dublin 2, Ireland":                "Dublin, Leinster",
		"8 Rue Basse, Toulouse, France":                   "Toulouse",
		"8 Rue Basse Toulouse France":                     "Toulouse",
		"8 rue Basse 31000 TOULOUSE CEDEX 6":              "Toulouse",
		"8 Rue Basse - 75001 Paris":                       "Paris, Île-de-France",
		"2 Rue Haute, St-Etienne, Frankreich":             "Saint-Étienne",
		"2 Rue Haute, 93200 Saint-Denis":                  "Saint-Denis, Île-de-France",
		`Haus "Linde" 4, Heidelberg, Germany`:             "Heidelberg, Baden",
		"Hauptstr. 5, D-69117 Heidelberg":                 "Heidelberg, Baden",
		"Marienplatz 8, München, Deutschland":             "Munich",
		"Marienplatz 8 80331 Muenchen":                    "Munich",
		"Marienplatz 8, Mu\u0308nchen, Allemagne":         "Munich",
		"Ring 1, Cologne, DEU":                            "Köln",
		"Ring 1, DUESSELDORF, DE":                         "Düsseldorf",
		"Zeil 1, 60313 Frankfurt":                         "Frankfurt am Main",
		"Zeil 1, Frankfurt/Main":                          "Frankfurt am Main",
		"Zeil 1, Frankfurt a. M.":                         "Frankfurt am Main",
		"Markt 1, Frankfurt an der Oder":                  "Frankfurt (Oder)",
		"Markt 1, 79098 Freiburg im Breisgau":             "Freiburg, Baden",
		"Markt 1, 48143 Münster":                          "Münster, North Rhine",
		"Torstraße 1, 10119 Berlin-Mitte":                 "Berlin, Germany",
		"Bahnhofstrasse 1, 8001 Zürich, Schweiz":          "Zürich",
		"Via Roma 1, 20121 Milano MI, Italia":             "Milan, Lombardy",
		"Via Po 18, 10123 Torino (TO)":                    "Turin",
		"Calle Mayor 5, 28013 Madrid, España":             "Madrid, Spain",
		"Calle Mayor 5, Getafe, Madrid":                   "Getafe",
		"Damrak 1, 1012 LG Amsterdam, Netherlands":        "Amsterdam, North Holland",
		"Av. Paulista 900, São Paulo - SP, Brasil":        "São Paulo",
		"ul. Długa 5, 90-001 Lodz, Polska":                "Łódź",
		"12 Pine St #4 & 5, Hoboken, NJ, 07030":           "Hoboken, New Jersey",
		"12 Pine St Hoboken N.J. 07030-1234 USA":          "Hoboken, New Jersey",
		"12 Pine St, Hoboken, New Jersey":                 "Hoboken, New Jersey",
		"123 Broadway New York NY 10001":                  "New York City",
		"350 Fifth Avenue, New York":                      "New York City",
		"1600 Pennsylvania Ave NW, Washington, DC 20500":  "Washington, Washington, D.C.",
		"1 Market St, Saint Louis, MO":                    "St. Louis, Missouri",
		"1 Main St, Ft. Worth, Texas":                     "Fort Worth",
		"1 Main St, Mt Vernon, IL":                        "Mount Vernon, Illinois",
		"1 Main St, N. Little Rock, AR":                   "North Little Rock",
		"1 Main St, Las Vegas, New Mexico":                "Las Vegas, New Mexico",
		"1 Main St, Richmond, CA 94801":                   "Richmond, California",
		"1 Main St, Gary IN":                              "Gary, Indiana",
		"1 Main St, Atlanta, Georgia":                     "Atlanta, Georgia",
		"1 Rustaveli Ave, Tbilisi, Georgia":               "Tbilisi",
		"1155 HWY 65 NORTH Conway AR":                     "Conway, Arkansas",
		"Town Hall Market Street Bury BL9 0DG":            "Bury, England",
		"1 King St W Hamilton ON":                         "Hamilton, Ontario",
		"1 King St, London, ON N6A 1A1, Canada":           "London, Ontario",
		"1 Rue Peel, Montreal, Québec":                    "Montréal",
		"1 Hay St, Perth WA 6000":                         "Perth, Western Australia",
		"1 George St, Sydney, New South Wales, Australia": "Sydney, New South Wales",
		"1 Orchard Road, Singapore 238824":                "Singapore",
		"1 Hyowon-ro, Suwon-si, Gyeonggi-do, Korea":       "Suwon",
		"3 Quay Road, Leeds, 영국":                          "Leeds, England",
		"Toulouse":                                        "Toulouse",
	})
}

func TestNamesakesAreAmbiguous(t *testing.T) {
	for _, text := range []string{
		"1 Main St, Nevada, USA", "1 Elm St NW, Washington, 20001, USA", "Bahnhofstr. 1, Weimar (Lahn), Germany",
		"1 Main St, Springfield", "1 Main St, Springfield, USA", "1 Main St, Richmond, CA",
		"Markt 1, Frankfurt, Germany", "1 High St, Newcastle, UK", "1 Main St, Paris 75460", "고성군 중앙로 1", "광주시 중앙로 1",
	} {
		expect(t, "", importer.Address{Text: text}, ambiguous)
	}
}

func TestWordsThatAreNotTheTown(t *testing.T) {
	for _, text := range []string{
		"", ",", "12345", "none", "12 London Road", "12 Rue de Paris, France", "5 Avenue Victor Hugo, France",
		"Via Roma 5", "Broadway 12", "2110 Walnut", "100 Madison, NY", "12 Main St, Apt 4", "Flat 2, Hartford Ct",
		"1 Main St, Hoboken, TX", "1 Main St, Hoboken, ZZ, USA", "1 Main St, Toulouse, Germany", "1 Main St, Texas",
		"Zzyville, Nevada, USA", "Zzyville, New York", "1 Main St, New Toulouse, France", "France", "1 Rue Haute, Mexico",
		"Broadway, Zzyville, UK", "Zzyville, Tabasco, Mexico", "1 High St, Leeds EX1 1AA", "Markt 1, 20095 Heidelberg, Germany",
		"1 Rue Haute, Lyon-sur-Zzy, France", "경기도 없는시 중앙로 1", "부산로 12", "수원시민회관 2", "전라남도 수원시 효원로 1",
		"2 Rue Haute, 97400 Saint-Denis, France", strings.Repeat("x", maxAddress) + ", Toulouse",
	} {
		expect(t, "", importer.Address{Text: text}, notFound)
	}
}

func TestKorean(t *testing.T) {
	expectAll(t, "", map[string]string{
		"경기도 수원시 팔달구 효원로 1":        "Suwon",
		"(16490) 경기 수원시 팔달구 효원로 1": "Suwon",
		"대한민국 서울특별시 중구 세종대로 110":   "Seoul",
		"세종대로 110, 서울":             "Seoul",
		"부산 해운대구 센텀로 5":            "Busan",
		"울산광역시 울주군 군청로 1":          "Ulsan",
		"세종특별자치시 한누리대로 2130":       "Sejong",
		"광주광역시 서구 내방로 111":         "Gwangju, South Korea",
		"경기도 광주시 행정타운로 50":         "Gwangju, Gyeonggi",
		"강원특별자치도 강릉시 강릉대로 33":      "Gangneung",
		"강원도 철원군 갈말읍 삼부연로 51":      "Cheorwon",
		"경상남도 김해시 김해대로 2401":       "Kimhae",
		"경상남도 고성군 고성읍 성내로 130":     "Goseong, Gyeongsangnam",
		"제주특별자치도 제주시 문연로 6":        "Jeju City",
		"전북특별자치도 전주시 완산구 노송광장로 10": "Jeonju",
		"수원시 효원로 1":                "Suwon",
	})
}

func TestDefaultCountry(t *testing.T) {
	expectAll(t, "uk", map[string]string{
		"3 Quay Road, Leeds":            "Leeds, England",
		"8 Rue Basse, Toulouse":         notFound,
		"8 Rue Basse, Toulouse, France": "Toulouse",
		"12 Pine St, Hoboken, NJ":       notFound,
		"12 Pine St, Hoboken, NJ, USA":  "Hoboken, New Jersey",
		"1 King St, London N6A 1A1":     notFound,
		"경기도 수원시 효원로 1":                 notFound,
	})
	expect(t, "United States", importer.Address{Text: "1 Main St, Richmond, CA"}, "Richmond, California")
	expect(t, "Deutschland", importer.Address{Text: "Höchst i. Odw."}, "Höchst im Odenwald")
	if _, err := New("XQ"); err == nil {
		t.Error("New accepted an unknown country")
	}
}

func TestColumns(t *testing.T) {
	for want, q := range map[string]importer.Address{
		"Hoboken, New Jersey": {Street: "12 Pine St #4 & 5", Town: "Hoboken", State: "NJ", Postcode: "07030"},
		"London, Ontario":     {Town: "London", Country: "CA"},
		"Richmond, Calif":     {Town: "Richmond", State: "CA"},
		"Nevada, Missouri":    {Town: "NEVADA", State: "Missouri", Country: "usa"},
		"Perth, Scotland":     {Town: "Perth", Country: "Scotland"},
		"Milan, Lombardy":     {Town: "Milano", State: "MI", Country: "IT"},
		"Frankfurt (Oder)":    {Town: "Frankfurt", Postcode: "15230"},
		"Bury, England":       {Street: "Manchester Road, Bury", Postcode: "BL9 0DG"},
		"Dresden, Saxony":     {Town: "Dresden", Country: "D"},
		"Halle (Saale)":       {Town: "Halle", Postcode: "6108", Country: "DE"},
		"Leipzig":             {Town: "Leipzig", Country: "Sachsen"},
		"Munich":              {Town: "München", Country: "BY"},
		"Saarbrücken":         {Town: "Saarbrücken", Country: "SL"},
		"Belfast, Northern":   {Town: "Belfast", Country: "N. Ireland"},
		"Busan":               {Town: "Busan", Country: "Korea, Republic of"},
		"Paris, Île":          {Town: "Paris 15e Arrondissement", Postcode: "75015"},
		ambiguous:             {Town: "Paris", Postcode: "75460", ZIP: true},
		"Suwon":               {Street: "효원로 1", Town: "수원시", State: "경기도"},
		"Seoul":               {Street: "세종대로 110", Town: "중구", State: "서울특별시"},
	} {
		expect(t, "", q, want)
	}
	expect(t, "US", importer.Address{Town: "Hoboken", State: "TX"}, notFound)
	expect(t, "", importer.Address{Town: "Toulouse", Country: "Atlantis"}, notFound)
	expect(t, "", importer.Address{Street: "Toulouse", Town: "Zzyville"}, notFound)
}

func TestFoundMeansThatEverythingAgrees(t *testing.T) {
	for _, c := range []struct {
		country string
		q       importer.Address
		want    string
	}{
		{"ES", importer.Address{Town: "Belalcázar", State: "Córdoba"}, "Belalcázar, Andalusia"},
		{"ES", importer.Address{Town: "Montería", State: "Córdoba"}, notFound},
		{"ES", importer.Address{Town: "Montería", State: "Córdoba", Country: "Colombia"}, "Montería"},
		{"US", importer.Address{Text: "1 Rustaveli Ave, Tbilisi, Georgia"}, notFound},
		{"IT", importer.Address{Text: "Via Uno 1, Palermo, PA"}, "Palermo, Sicily"},
		{"IT", importer.Address{Town: "Palermo", State: "MI"}, notFound},
		{"BR", importer.Address{Town: "Santa Maria", State: "RS"}, "Santa Maria, Rio Grande do Sul"},
		{"", importer.Address{Town: "Toulouse", State: "Zzyshire"}, ambiguous},
		{"FR", importer.Address{Town: "Toulouse", State: "Zzyshire"}, "Toulouse"},
		{"", importer.Address{Town: "Ortigueira", State: "A Coruña"}, notFound},
		{"", importer.Address{Town: "Figueres", State: "Girona"}, "Figueres"},
		{"", importer.Address{Text: "1 Main St, Como, CO 80432"}, notFound},
		{"", importer.Address{Text: "2 rue Basse, Zzydange, 9964, Luxembourg"}, notFound},
		{"LU", importer.Address{Text: "2 rue Basse, Zzydange, 9964 Luxembourg"}, notFound},
		{"", importer.Address{Text: "Zzyville, Djibouti"}, notFound},
		{"", importer.Address{Town: "China"}, notFound},
		{"", importer.Address{Text: "2 rue Basse, L-1234 Luxembourg"}, "Luxembourg"},
		{"", importer.Address{Text: "2 rue Basse, Luxembourg, Luxembourg"}, "Luxembourg"},
		{"", importer.Address{Text: "2 Bath St, Saint Helier, JE2 4ST, United Kingdom"}, notFound},
		{"", importer.Address{Text: "2 Bath St, Saint Helier, JE2 4ST"}, "Saint Helier, St Helier, Jersey"},
		{"", importer.Address{Text: "2 Bath St, Leeds, QQ2 4ST, UK"}, notFound},
		{"", importer.Address{Text: "2 Rue Basse, Toulouse, LS1 4AB, France"}, notFound},
		{"", importer.Address{Town: "Amsterdam", Postcode: "1012 LG"}, "Amsterdam, North Holland"},
		{"", importer.Address{Town: "Toulouse", Postcode: "1012LG"}, notFound},
		{"", importer.Address{Town: "Ｔｏｕｌｏｕｓｅ"}, "Toulouse"},
		{"", importer.Address{Text: "2 Road, Beijing, China Mainland"}, "Beijing"},
		{"IT", importer.Address{Street: "Via Appia 9, Roma", Town: "Latina"}, "Latina"},
		{"IT", importer.Address{Text: "Via Appia 9, Roma 04100, Latina"}, "Latina"},
		{"IT", importer.Address{Street: "Via Appia 9, Latina", Town: "Borgo Zzy"}, "Latina"},
		{"", importer.Address{Street: "경기도 성남시 분당구 판교역로 1", Town: "분당구", State: "경기도"}, "Seongnam"},
		{"ES", importer.Address{Town: "OLIVA (LA)", State: "PALMAS (LAS)"}, "La Oliva"},
		{"ES", importer.Address{Town: "Ejido, El"}, "El Ejido"},
		{"ES", importer.Address{Town: "Getafe (La)"}, notFound},
		{"FR", importer.Address{Text: "2 Rue Basse, Havre (Le)"}, "Le Havre"},
		{"", importer.Address{Text: "Rua Um 7, Campinas - SP"}, "Campinas, São Paulo"},
		{"", importer.Address{Text: "Rua Um 7, Zzy - SP"}, notFound},
		{"", importer.Address{Text: "Rua Um 7, Vitória, ES"}, ambiguous},
		{"", importer.Address{Text: "Rua Um 7, Zzy, RO"}, notFound},
		{"BR", importer.Address{Text: "Rua Um 7, Aracatu - BA"}, notFound},
		{"BR", importer.Address{Text: "Rua Um, 7, Zzyópolis, São Paulo"}, ambiguous},
		{"BR", importer.Address{Text: "Rua Um, 7, Centro, São Paulo, SP"}, "São Paulo"},
		{"", importer.Address{Text: "Calle Uno 1, Cartagena, Madrid, España"}, ambiguous},
		{"", importer.Address{Text: "Calle Uno, 1, Madrid, España"}, "Madrid"},
		{"", importer.Address{Text: "Calle Uno, Madrid, España"}, "Madrid"},
		{"", importer.Address{Text: "Via Uno 1, Zzy, Torino, Italia"}, ambiguous},
		{"", importer.Address{Town: "Bergen (L)", Postcode: "5854 AA"}, ambiguous},
		{"", importer.Address{Town: "Bergen L", Postcode: "5854 AA"}, ambiguous},
		{"", importer.Address{Town: "Paris", State: "TX", Country: "France"}, ambiguous},
		{"", importer.Address{Town: "Toulouse", State: "Bavaria", Country: "France"}, ambiguous},
		{"US", importer.Address{Town: "San Juan", State: "PR"}, ambiguous},
		{"", importer.Address{Town: "Assis Brasil", State: "AC"}, notFound},
		{"", importer.Address{Street: "Hwy 6 Austin", Town: "Zzyton", State: "TX"}, notFound},
		{"GB", importer.Address{Street: "3 Quay Road Leeds", Town: "Zzyley"}, "Leeds"},
		{"DE", importer.Address{Street: "Am Bahnhof Essen", Town: "Zzydorf"}, notFound},
		{"", importer.Address{Text: "Markt 1, 20095 Heidelberg"}, ambiguous},
		{"", importer.Address{Text: "Baton Rouge, LA"}, "Baton Rouge"},
	} {
		expect(t, c.country, c.q, c.want)
	}
}

func TestATownAbroadInAFileOfOneCountryIsAmbiguous(t *testing.T) {
	spanish := slices.Repeat([]importer.Address{{Town: "Getafe"}, {Town: "Zzyville"}}, 10)
	mixed := slices.Repeat([]importer.Address{{Town: "Getafe"}, {Town: "Bordeaux"}}, 10)
	for _, c := range []struct {
		sample []importer.Address
		q      importer.Address
		want   importer.Status
	}{
		{spanish, importer.Address{Town: "Toulouse"}, importer.Ambiguous},
		{spanish, importer.Address{Town: "Toulouse", Country: "FR"}, importer.Found},
		{spanish, importer.Address{Town: "Figueres"}, importer.Found},
		{slices.Repeat([]importer.Address{{Town: "Brindisi"}}, 9), importer.Address{Text: "Via Uno 1, Curitiba, BR"}, importer.Ambiguous},
		{mixed, importer.Address{Town: "Toulouse"}, importer.Found},
	} {
		d := &Directory{}
		d.Survey(c.sample)
		if v, _ := d.Check(t.Context(), c.q); v.Status != c.want {
			t.Errorf("%+v beside %v: got %+v", c.q, c.sample[:2], v)
		}
	}
}

func TestVerdictGivesTheCentreAndSaysSo(t *testing.T) {
	v, _ := (&Directory{}).Check(t.Context(), importer.Address{Text: "3 Quay Road, Leeds, UK"})
	want := importer.Verdict{
		Status: importer.Found, Place: "Leeds, England, United Kingdom", Lat: 53.7965, Lon: -1.5478,
		Note: "town centre; the street was not checked",
	}
	if v != want {
		t.Errorf("got %+v, want %+v", v, want)
	}
}

func TestTheNoteNamesAStateThatWasNotChecked(t *testing.T) {
	v, _ := (&Directory{}).Check(t.Context(), importer.Address{Town: "Toulouse", State: "Zzyshire", Country: "FR"})
	if v.Note != noteFound+noteNoState {
		t.Errorf("got %+v", v)
	}
}

func TestARowCanNameAnotherCountry(t *testing.T) {
	d, _ := New("US")
	for q, want := range map[importer.Address]bool{
		{Country: "France"}: true, {Country: "USA"}: false, {Country: "Zzy"}: false,
		{Text: "Lyon, France"}: true, {Text: "Atlanta, Georgia"}: false, {Text: "12"}: false,
	} {
		if d.NamesOtherCountry(q) != want {
			t.Errorf("%+v: want %t", q, want)
		}
	}
}

func TestIDFollowsTheCountry(t *testing.T) {
	id := func(country string) string {
		d, err := New(country)
		if err != nil {
			t.Fatal(err)
		}
		return d.ID()
	}
	if id("uk") != id("GB") || id("GB") == id("DE") || id("GB") == id("") {
		t.Errorf("uk %s, GB %s, DE %s, none %s", id("uk"), id("GB"), id("DE"), id(""))
	}
}

func TestConcurrentChecksShareNothing(t *testing.T) {
	var group sync.WaitGroup
	for country, want := range map[string]string{"GB": "London, England", "CA": "London, Ontario", "": ambiguous} {
		group.Go(func() {
			for range 500 {
				expect(t, country, importer.Address{Text: "1 King St, London"}, want)
			}
		})
	}
	group.Wait()
}

func FuzzCheck(f *testing.F) {
	f.Add("3 Quay Road, Leeds, UK", "", "", "")
	f.Add("1 a.d. (x) 1234 ab Köln-1 경기 시", "NJ", "M1 1AA", "de")
	f.Fuzz(func(t *testing.T, text, state, postcode, country string) {
		for _, q := range []importer.Address{{Text: text}, {Town: text, State: state, Postcode: postcode, Country: country}} {
			v, err := (&Directory{}).Check(t.Context(), q)
			if err != nil || v.Note == "" || (v.Status == importer.Found) != (v.Place != "") {
				t.Errorf("%+v: %+v, %v", q, v, err)
			}
		}
	})
}
