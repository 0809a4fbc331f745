package table

import "strings"

// Words here are lower case, without accents. A term of several words is written as one.

// term is a name for a part of an address.
type term struct {
	part    part
	generic bool // "address": another word may narrow it, as in "address city"
	vague   bool // it often means something else
	backup  bool // the Korean lot-number address, which yields to a road address
	zip     bool // the postcode as the United States names it

	townOrCountry bool // its values tell which
}

var terms = func() map[string]term {
	all := map[string]term{}
	add := func(t term, names string) {
		for name := range strings.FieldsSeq(names) {
			all[name] = t
		}
	}
	add(term{part: street, generic: true}, `address addresses addr
		adresse adressen adresses anschrift postanschrift postadresse adressepostale adresszeile adr
		direccion direcciones direccionpostal domicilio 주소 소재지 주소지 배송지 도로명주소 기본주소
		indirizzo endereco morada adres adresregel 住所 所在地 現住所`)
	add(term{part: street}, `street streetaddress streetaddr strasse rue voie calle nombrevia 도로명
		rua logradouro straat straatnaam 町名 町域 町名番地`)
	add(term{part: street, vague: true}, `location road str add line standort lieu emplacement ubicacion via 위치 ubicazione locatie`)
	add(term{part: street, vague: true, backup: true}, `지번주소 지번 소재지전체주소`)
	add(term{part: streetExtra}, `adresszusatz complementadresse complementdadresse 상세주소 나머지주소 建物名`)
	add(term{part: house}, `housenumber houseno housenr housenum streetnumber streetno streetnum buildingnumber
		hausnummer hausnr hnr numerovoie numerodevoie numeroderue numerorue numeroexterior 건물번호
		civico numerocivico ncivico huisnummer huisnr 番地`)
	add(term{part: house, vague: true}, `number no nr num nummer numero n`)
	add(term{part: town}, `city town posttown municipality ort stadt wohnort ortsname gemeinde
		ville commune localite ciudad localidad municipio poblacion 시군구 도시 시군
		comune citta cidade localidade concelho plaats woonplaats plaatsnaam stad 市区町村 市区町村名 市町村 市町村名`)
	add(term{part: town, townOrCountry: true}, `paese`)
	add(term{part: town, vague: true}, `locality suburb village place comuna localita gemeente freguesia`)
	add(term{part: state}, `state province statecode stateprovince bundesland kanton canton provincia 시도 광역시도
		siglaprovincia uf provincie 都道府県 都道府県名`)
	add(term{part: state, vague: true}, `region county st prov territory departement etat estado 도 regione distrito`)
	add(term{part: postcode}, `postcode postalcode postal pincode eircode plz postleitzahl
		codepostal codigopostal codpostal 우편번호 codicepostale cep 郵便番号`)
	add(term{part: postcode, zip: true}, `zip zipcode`)
	add(term{part: postcode, vague: true}, `cp cap`)
	add(term{part: country}, `country countrycode countryregion countryiso land landercode staat pays codepays pais 국가 나라 국가코드
		nazione 国 国名`)
	return all
}()

// fillers add nothing to a term: "name of city", "full address".
var fillers = wordSet(`name full complete formatted text line lines of the and or with incl str abbr abbreviation iso
	optional required physical und mit zeile vollstandige nom libelle de du d la l et ligne nombre del y completa linea 명 전체
	di da do nome completo denominazione naam en`)

// owners say whose address a column belongs to. Other words may too, but these
// leave no doubt, and are also known when joined to a term: "billingcity".
var owners = wordSet(`billing bill shipping ship delivery mailing home work office business company customer cust client
	store shop site property contact residential registered primary secondary
	liefer rechnungs kunden firmen privat livraison facturation envio facturacion entrega cliente 사업장 배송 자택 회사
	spedizione fatturazione cobranca bezoek factuur aflever vestigings`)

// vetoes mark a column as something else that has "address" or "city" in its name.
var vetoes = wordSet(`email emails web website homepage url uri link internet www http ip ipv mac
	wallet bitcoin btc eth contract memory network server host hardware remote gateway bluetooth
	id uuid key type kind count status verified valid validated date since flag score quality population
	lat lon lng latitude longitude phone tel fax birth born origin check
	webseite netz geburts typ electronique courriel mel naissance correo electronica electronico nacimiento tipo
	elettronica pec sito nascita istat eletronico nascimento ibge geboorte`)

// vetoParts do the same inside a longer word.
var vetoParts = strings.Fields(`email mailadr website homepage internet 메일 홈페이지 웹 인터넷 사이트 전자우편 아이피 블로그 누리집 지갑 링크 メール`)

// statuses are values that show a "state" column to be no place.
var statuses = wordSet(`active inactive open closed pending new done enabled disabled draft approved paid shipped
	cancelled true false yes activo inactivo activa actif inactif`)

// totals start a row that sums up the others.
var totals = wordSet(`Total TOTAL Totals Subtotal Summe Gesamt 합계 총계 소계`)

// placeholders stand for a missing value.
var placeholders = wordSet(`na n/a n.a. n.a #n/a #na <na> null (null) <null> \n nil none (none) undefined unknown (blank) (empty)
	tbd #value! #ref! #name? #nv k.a. unbekannt n/d n/c s/d inconnu inconnue desconocido 없음 미상 해당없음`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
