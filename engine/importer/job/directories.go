package job

import (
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
	patients []*lookup.Patient // the servers, as the latest run asks them
	id       string            // of their answers as a whole
	workers  int               // as many as their policies allow
	notices  []string
}

func openDirectories(c *Config) (*directories, error) {
	embedded, err := towns.New(c.Country)
	if err != nil {
		return nil, fmt.Errorf("--country: %w", err)
	}
	d := &directories{embedded: embedded, workers: c.Workers}
	if len(c.Directories) == 0 {
		d.id = embedded.ID()
		return d, nil
	}
	var ids []string
	for _, spec := range c.Directories {
		server, err := web.New(spec, web.Country{Code: embedded.Country(), Exempt: embedded.NamesOtherCountry})
		if err != nil {
			return nil, fmt.Errorf("--directory: %w", err)
		}
		if !d.heed(server.Policy()) {
			return nil, fmt.Errorf("--directory names %s twice, which would break its limits", server.Name())
		}
		d.servers, ids = append(d.servers, server), append(ids, server.ID())
	}
	slices.Sort(ids)
	if d.id = strings.Join(ids, " + "); len(ids) > 1 {
		d.id = c.Pick + " of " + d.id
	}
	return d, nil
}

// heed takes on a host's policy, and reports false if it has done so before.
func (d *directories) heed(policy web.Policy) bool {
	if policy == (web.Policy{}) {
		return true
	}
	if slices.Contains(d.notices, policy.Notice) {
		return false
	}
	d.notices = append(d.notices, policy.Notice)
	d.workers = tighter(d.workers, policy.Concurrency)
	return true
}

// tighter returns the lower of two limits, where 0 is none.
func tighter[T int | float64](a, b T) T {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

func (d *directories) remote() bool { return len(d.servers) > 0 }

// build returns the directory for one run.
func (d *directories) build(c *Config) importer.Directory {
	var all []lookup.Directory
	d.patients = nil
	for _, server := range d.servers {
		patient := lookup.NewPatient(server, tighter(c.Rate, server.Policy().Rate), c.backoff)
		all, d.patients = append(all, lookup.WithoutUnit(patient)), append(d.patients, patient)
	}
	switch {
	case len(all) == 0 && c.Rate == 0:
		return d.embedded
	case len(all) == 0:
		return lookup.NewPatient(d.embedded, c.Rate, c.backoff)
	case len(all) == 1:
		return all[0]
	case c.Pick == pickRace:
		return lookup.Race(all)
	}
	return lookup.Any(all)
}

func (d *directories) close() {
	for _, server := range d.servers {
		_ = server.Close() // it cannot fail
	}
}
