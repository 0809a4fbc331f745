package table_test

import (
	"strings"
	"testing"

	"canopy/engine/importer"
	"canopy/engine/importer/internal/table"
)

func TestFindsAddressColumns(t *testing.T) {
	for text, want := range map[string]string{
		"who,Street,City,State,ZIP,Email address":                                            "Street|City|State|ZIP",
		"IP address,E-mail address,Web Address,MAC_ADDR,Address":                             "Address",
		"emailaddress,ipaddress,address_id,AddressType,Mailing Address":                      "Mailing Address",
		"Address Line 2,Address Line 1,Town/City,County,Post Code":                           "Address Line 1|Address Line 2|Town/City|County|Post Code",
		"address,address2,city,zip_code,country_code":                                        "address|address2|city|zip_code|country_code",
		"streetAddress,addressLocality,addressRegion,postalCode":                             "streetAddress|addressLocality|addressRegion|postalCode",
		"address.line1,address.line2,address.city,address.state":                             "address.line1|address.line2|address.city|address.state",
		"addr:housenumber,addr:street,addr:city,addr:postcode":                               "addr:housenumber|addr:street|addr:city|addr:postcode",
		"Mail Address,Mail City\nMill Lane,York":                                             "Mail Address|Mail City",
		"Mail Address,City":                                                                  "City",
		"Street,Address Line 2,City\n,,Ulm":                                                  "Street|Address Line 2|City",
		"Sales,2026\n\nwho,city,a,b\na,Ulm":                                                  "city",
		"Contact,,Location,\nName,Phone,Street,City":                                         "Street|City",
		"line1,line2,city":                                                                   "line1|line2|city",
		"Add1,Add2,Add3,Postcode":                                                            "Add1|Add2|Add3|Postcode",
		"ShipName,ShipAddress,ShipCity,ShipRegion,ShipPostalCode":                            "ShipAddress|ShipCity|ShipRegion|ShipPostalCode",
		"Billing City,Shipping Address,Shipping City":                                        "Shipping Address|Shipping City",
		"Address,City,Billing Address,Billing City":                                          "Address|City",
		"Pharmacy Address,Pharmacy City,Birth City":                                          "Pharmacy Address|Pharmacy City",
		"School Name,Address,School City,School Zip":                                         "Address|School City|School Zip",
		"Address 1 - Street,Address 1 - City,Address 1 - Type":                               "Address 1 - Street|Address 1 - City",
		"Address,Apt,City":                                                                   "Address|City",
		"Address of business,City":                                                           "Address of business|City",
		"Address (street and city),Phone":                                                    "Address (street and city)",
		"What is your address?,Timestamp":                                                    "What is your address?",
		"st,county,STREETADDR,STRCITY,STRSTATE,ZIPCODE":                                      "STREETADDR|STRCITY|STRSTATE|ZIPCODE",
		"Region,Manager,Address,capacity,ethnicity,real estate":                              "Address",
		"Nr.;Name;Straße;Nr;PLZ;Ort;Land;Passwort;Geburtsort":                                "Straße|Nr|Ort|PLZ|Land",
		"STRASSE;HAUSNUMMER;PLZ/Ort;E-Mail-Adresse":                                          "STRASSE|HAUSNUMMER|PLZ/Ort",
		"Straße und Hausnummer;Postleitzahl;Wohnort":                                         "Straße und Hausnummer|Wohnort|Postleitzahl",
		"Name;Str.;PLZ;Ort":                                                                  "Str.|Ort|PLZ",
		"Lieferadresse;Mailadresse;Internetadresse":                                          "Lieferadresse",
		"Nom;N°;Rue;CP;Ville;Pays;Adresse électronique":                                      "N°|Rue|Ville|CP|Pays",
		"Adresse;Complément d'adresse;Code postal;Code commune;Commune":                      "Adresse|Complément d'adresse|Commune|Code postal",
		"Direccio\u0301n,Población,Provincia,C.P.,País,Dirección de correo":                  "Dirección|Población|Provincia|C.P.|País",
		"상호,홈페이지주소,이메일 주소,IP주소,소재지지번주소,소재지도로명주소":                                             "소재지도로명주소|소재지지번주소",
		"이름,주소,상세주소,우편번호":                                                                    "주소|상세주소|우편번호",
		"이름,주소(지번),주소(도로명)":                                                                  "주소(도로명)|주소(지번)",
		"시도명,시군구명,지번주소":                                                                      "지번주소|시군구명|시도명",
		"Name;Str.;Hausnr.;Postleitzahl;Wohnort":                                             "Str.|Hausnr.|Wohnort|Postleitzahl",
		"번호,소재지전체주소,도로명전체주소":                                                                 "도로명전체주소|소재지전체주소",
		"Address list,printed 2024\n\nname,address,a,b\nAnn,Ulm":                             "address",
		"Pharmacy Street,Pharmacy City,2024":                                                 "Pharmacy Street|Pharmacy City",
		"1. Name,2. Your address":                                                            "2. Your address",
		"Mailing Street,Mailing City,Other Street,Other City,Home Street\nMill Lane,York,,,": "Mailing Street|Mailing City",
		"Street,Address1,Address2\n\"1 Elm St, Apt 2\",1 Elm St,Apt 2":                       "Address1|Address2",
		"Default Address Company,Default Address Address1,Default Address Province Code":     "Default Address Address1|Default Address Province Code",
		"Nome,Indirizzo,Civico,CAP,Comune,Provincia,Nazione,Indirizzo PEC":                   "Indirizzo|Civico|Comune|Provincia|CAP|Nazione",
		"Via,Città,Paese\nPo 1,Torino,Italia":                                                "Via|Città|Paese",
		"Nome,Endereço,Cidade,UF,CEP,Endereço eletrônico":                                    "Endereço|Cidade|UF|CEP",
		"Morada,Código Postal,Localidade":                                                    "Morada|Localidade|Código Postal",
		"Naam,Adres,Postcode,Plaats,E-mailadres":                                             "Adres|Plaats|Postcode",                      //nolint:misspell // Dutch
		"Straatnaam,Huisnummer,Woonplaats,Provincie":                                         "Straatnaam|Huisnummer|Woonplaats|Provincie", //nolint:misspell // Dutch
		"氏名,郵便番号,都道府県名,市区町村,住所,メールアドレス":                                                      "住所|市区町村|都道府県名|郵便番号",
		"Postal Address,Town,Postal Code":                                                    "Postal Address|Town|Postal Code",
		"Address,PostalCity":                                                                 "Address|PostalCity",
		"who,city,country":                                                                   "city|country",
		"address,address\n,Ulm":                                                              "address",
		"who,Location":                                                                       "Location",
		"city,Location,who":                                                                  "city",
		"address,street\na@b.org,Mill Lane":                                                  "street",
		"address,state\nUlm,active":                                                          "address",
		"Dirección,Población,Municipio\nMayor 1,1200,Soria":                                  "Dirección|Municipio",
		"address,street,city\n\"5 Mill Lane, York\",Mill Lane,":                              "address|city",
	} {
		r, err := table.NewReader(strings.NewReader(text), table.Options{})
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := strings.Join(r.Layout.ColumnNames, "|"); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestColumnRefusals(t *testing.T) {
	for _, c := range []struct {
		text    string
		columns []string
		want    string
		says    string
	}{
		{"Billing Address,Billing City,Shipping Address,Shipping City", nil, unclear,
			`--column "Billing Address" --column "Billing City", or --column "Shipping Address" --column "Shipping City"`},
		{"Home Address,Employer Address", nil, unclear, `"Employer Address"`},
		{"address,who,address", nil, unclear, `2 columns are named "address"; give each address column by its number, such as --column 1 or --column 3`},
		{"address,who,address", []string{"address"}, unclear, "--column 3"},
		{"address,city,city", nil, unclear, `"city"; give each address column by its number, such as --column 2 or --column 3`},
		{"Street,City,Country,Street,City,Country", nil, unclear, "--column 1 or --column 4"},
		{"Ann,\"1 Main Street, Leeds\"\nBob,\"2 High Street, York\"", nil, noHeader, "--no-header"},
		{"Ann,\"1 Main Street, Leeds\"\nBob,\"2 High Street, York\"", []string{"2"}, noHeader, "--no-header"},
		{"Ann,5 Mill Lane,Kansas City\nBob,6 Elm Road,Dayton", nil, noHeader, "--no-header"},
		{"Ana,Calle Mayor 5,Soria\nLuz,Calle Real 6,Lugo", nil, noHeader, "--no-header"},
		{"Street Address,Town,State,Postcode,Postal Address,Postal Town,Postal State,Postal Postcode", nil, unclear,
			`--column "Postcode", or --column "Postal Address" --column "Postal Town" --column "Postal State" --column "Postal Postcode"`},
		{strings.Repeat("address,", 16_000), nil, unclear, "more than 200 columns"},
		{strings.Repeat("city,", 16_000), []string{"city"}, unclear, "16000 columns are named"},
		{strings.Repeat("x,", table.MaxColumns) + "address", nil, tooWide, "16,384"},
		{"who,country", nil, noAddress, "--column"},
		{"host,address\na,10.0.0.1\nb,fe80::1", nil, noAddress, "--column"},
		{"who,address\na,https://example.org/a", nil, noAddress, "--column"},
		{"who,location\na,\"51.5, -0.1\"", nil, noAddress, "--column"},
		{"who,address", []string{"place"}, noAddress, `named "place"; give --column one of "who", "address"`},
		{"who,address", []string{"3"}, noAddress, `named "3"`},
	} {
		_, err := table.NewReader(strings.NewReader(c.text), table.Options{Columns: c.columns})
		if !refusedAs(err, c.want) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%.200s: got %v; want %q saying %q", c.text, err, c.want, c.says)
		}
	}
}

func TestAddressParts(t *testing.T) {
	for _, c := range []struct {
		text    string
		columns []string
		want    importer.Address
	}{
		{"zip,state,city,street,country\n07030,NJ,Hoboken,9 Oak St #1 & 2,US", nil,
			importer.Address{Text: "9 Oak St #1 & 2, Hoboken, NJ, 07030, US", Street: "9 Oak St #1 & 2", Town: "Hoboken", State: "NJ", Postcode: "07030", Country: "US", ZIP: true}},
		{"address,city,state,postcode,country\n\"1 Main St, Portland, OR 97201\",Portland,OR,97201,US", nil,
			importer.Address{Text: "1 Main St, Portland, OR 97201, US", Street: "1 Main St, Portland, OR 97201", Town: "Portland", State: "OR", Postcode: "97201", Country: "US"}},
		{"address,city\n\"Flat 2, London Road\",London", nil, importer.Address{Text: "Flat 2, London Road, London", Street: "Flat 2, London Road", Town: "London"}},
		{"Straße;Hausnr.;Ort\nRingweg;7;Ulm", nil, importer.Address{Text: "Ringweg 7, Ulm", Street: "Ringweg 7", Town: "Ulm"}},
		{"house number,address 1,address 2,address 3\n5,Mill Lane,,York", nil, importer.Address{Text: "5 Mill Lane, York", Street: "5 Mill Lane, York"}},
		{"Members\nx;Where_To;city\n1;Ringweg;Ulm", []string{"CITY", "where to"}, importer.Address{Text: "Ulm, Ringweg", Street: "Ringweg", Town: "Ulm"}},
		{"a,city,b\nx,Ulm,y", []string{"1", "2", "3"}, importer.Address{Text: "x, Ulm, y", Street: "x, y", Town: "Ulm"}},
		{"address,address\nUlm,York", []string{"2"}, importer.Address{Text: "York", Street: "York"}},
		{"도로명주소,지번주소\n,부산 중구 중앙동 1", nil, importer.Address{Text: "부산 중구 중앙동 1", Street: "부산 중구 중앙동 1"}},
		{"도로명주소,지번주소\n부산 중앙대로 9,부산 중구 중앙동 1", nil, importer.Address{Text: "부산 중앙대로 9", Street: "부산 중앙대로 9"}},
	} {
		if _, rows := mustRead(t, c.text, table.Options{Columns: c.columns}); rows[0].Address != c.want {
			t.Errorf("%s: got %+v, want %+v", c.text, rows[0].Address, c.want)
		}
	}
}

func TestAHeaderOfTwoRowsWithMergedCells(t *testing.T) {
	const row = "Ann,3 Quay Road,Leeds,LS1 4AB,555\n"
	for header, want := range map[string]string{
		"Name,Address,,,Phone\n,Street,City,Postcode,\n":                   "Name|Street|City|Postcode|Phone",
		"Members\n\nName,Address,,,Phone\n,Line 1,Town,Postcode\n":         "Name|Line 1|Town|Postcode|Phone",
		"Name,Where,,,Phone\n,Street,City,Postcode,\n":                     "Name|Street|City|Postcode|Phone",
		"Name,Address,Address,Address,Phone\nName,Street,City,ZIP,Phone\n": "Name|Street|City|ZIP|Phone",
		"Name,Anschrift,,,Kontakt\n,Straße,Ort,PLZ,Telefon\n":              "Name|Straße|Ort|PLZ|Telefon",
		"Members,,,,\n,Street,City,Postcode,Phone\n":                       "|Street|City|Postcode|Phone",
	} {
		layout, rows := mustRead(t, header+row+row, table.Options{})
		if got := strings.Join(layout.Header, "|"); got != want || len(rows) != 2 || rows[0].Address.Text != "3 Quay Road, Leeds, LS1 4AB" {
			t.Errorf("%q: the header is %s, and the rows are %q", header, got, describe(rows))
		}
	}
	_, err := table.NewReader(strings.NewReader("Billing,,Shipping,\nStreet,City,Street,City\n"), table.Options{})
	if !refusedAs(err, unclear) || !strings.Contains(err.Error(), `--column "Shipping Street" --column "Shipping City"`) {
		t.Errorf("got %v", err)
	}
	if _, rows := mustRead(t, "name,address,\nAnn,High Street,Kansas City\n", table.Options{}); len(rows) != 1 {
		t.Error("a row of data was taken for part of the header")
	}
}
