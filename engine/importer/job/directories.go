package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"canopy/engine/importer"
	"canopy/engine/importer/internal/lookup"
	"canopy/engine/importer/internal/towns"
	"canopy/engine/importer/internal/web"
)

// directories are the servers that the user named, or else the embedded directory.
type directories struct {
	embedded *towns.Directory
	servers  []*web.Directory
	clients  []*lookup.Client // the servers, as the run asks them
	public   []string         // the public hosts among them
	id       string           // of their answers as a whole
}

func (d *directories) open(c *Config) (err error) {
	d.embedded, err = towns.New(c.Country)
	if err != nil {
		return fmt.Errorf("--country: %w", err)
	}
	var ids []string
	for _, spec := range c.Directories {
		server, err := web.New(spec, web.Country{Code: d.embedded.Country, Exempt: d.embedded.NamesOtherCountry})
		if err != nil {
			return fmt.Errorf("--directory: %w", err)
		}
		if slices.Contains(d.public, server.Public) {
			return fmt.Errorf("--directory names %s twice, which would break its limits", server.Name)
		}
		if server.Public != "" {
			d.public, c.Workers = append(d.public, server.Public), 1
		}
		d.servers, ids = append(d.servers, server), append(ids, server.ID)
	}
	slices.Sort(ids)
	d.id = cmp.Or(strings.Join(ids, " + "), d.embedded.ID())
	if len(ids) > 1 {
		d.id = c.Pick + " of " + d.id
	}
	return nil
}

func (d *directories) remote() bool { return len(d.servers) > 0 }

// rateFor is the most requests a second to server, or 0 for any number.
func rateFor(server *web.Directory, asked float64) float64 {
	if server.Public != "" {
		return min(cmp.Or(asked, 1), 1)
	}
	return asked
}

// build returns the directory for the run.
func (d *directories) build(c *Config) importer.Directory {
	var all []importer.Directory
	var names []string
	for _, server := range d.servers {
		client := lookup.NewClient(server, rateFor(server, c.Rate), c.backoff)
		all, d.clients = append(all, lookup.WithoutUnit(client)), append(d.clients, client)
		names = append(names, server.Name)
	}
	switch {
	case len(all) == 0 && c.Rate == 0:
		return d.embedded
	case len(all) == 0:
		return lookup.NewClient(d.embedded, c.Rate, c.backoff)
	case len(all) == 1:
		return all[0]
	}
	return lookup.Several(all, names, c.Pick == "race")
}
