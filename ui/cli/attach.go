package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"canopy/engine"
	"canopy/engine/attach"
	"canopy/ui/internal/launch"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/report"
	"canopy/ui/internal/source"
)

type attachCommand struct {
	PID int `arg:"" optional:"" name:"pid" help:"The process ID. You need it only if several programs have called attach.Publish."`
	launch.Output
}

func (c *attachCommand) Run() error {
	defer messages.ShowUsersProgram()()
	cues, err := c.LiveCues()
	if err != nil {
		return err
	}
	program, err := c.choose()
	if program == nil {
		return err
	}
	client, err := attach.Dial(*program)
	if err != nil {
		return err
	}
	defer client.Close()
	if len(cues) > 0 && !client.Controllable() {
		return launch.Usage(attach.ErrReadOnly)
	}
	ctx, stop := launch.UntilStopped(context.Background())
	defer stop()
	if c.JSON {
		if err := runCues(ctx, client, cues, time.Now(), func(late string) { tell(c.Language, late) }); err != nil {
			return err
		}
		s, err := snapshotWithLines(client)
		if err != nil {
			return err
		}
		return launch.PrintReport(os.Stdout, report.New(s))
	}
	cued := startCues(client, cues, stop)
	err = c.ShowLive(ctx, source.Live{
		Feed: client, Title: program.Name, About: describe(*program),
		Foreign: true, ReadOnly: !client.Controllable(),
	})
	return errors.Join(err, cued.finish(c.Output))
}

// snapshotWithLines asks a few times, because a coroutine notes its line only once it has been asked for it.
func snapshotWithLines(client *attach.Client) (*engine.Snapshot, error) {
	const tries = 8
	lacksLine := func(n engine.Node) bool { return n.Wait != nil && len(n.Stack) == 0 }
	s, err := client.Snapshot(engine.Query{Lines: true})
	for try := 1; err == nil && try < tries && slices.ContainsFunc(s.Nodes, lacksLine); try++ {
		next, err := client.Snapshot(engine.Query{Lines: true})
		if err != nil { // what it has is still a report
			break
		}
		s = next
	}
	return s, err
}

// choose returns nil and no error if the user picks none.
func (c *attachCommand) choose() (*attach.Program, error) {
	all, err := attach.List()
	if err != nil {
		return nil, err
	}
	usage := func(heading string, programs []attach.Program) error {
		defer messages.InEnglish()()
		return launch.Usage(fmt.Errorf("%s:\n%s", heading, strings.Join(describeAll(programs), "\n")))
	}
	programs := slices.DeleteFunc(slices.Clone(all), func(p attach.Program) bool { return c.PID != 0 && p.PID != c.PID })
	switch {
	case len(all) == 0:
		return nil, launch.Usage(errors.New("no program of yours has published its tree; call attach.Publish(ctx) in the body of engine.Run, or use canopy watch for a plain Go program"))
	case len(programs) == 0:
		return nil, usage(fmt.Sprintf("process %d has published no tree; these programs have published one", c.PID), all)
	case len(programs) == 1, c.PID != 0 && !c.Dashboard():
		return &programs[0], nil
	case !c.Dashboard():
		return nil, usage("several programs have published a tree; choose one by its PID", programs)
	}
	i, err := c.Choose(messages.Say("Which program?"), describeAll(programs))
	if i < 0 {
		return nil, err
	}
	return &programs[i], err
}

func describeAll(programs []attach.Program) []string {
	var lines []string
	for _, p := range programs {
		lines = append(lines, describe(p))
	}
	return lines
}

func describe(p attach.Program) string {
	if p.Err != nil {
		return fmt.Sprintf("PID %d: %v", p.PID, p.Err)
	}
	pid, since := strconv.Itoa(p.PID), p.Started.Local().Format(time.TimeOnly)
	if p.Controllable {
		return messages.Say("PID %s: tree %s in %s, since %s, control allowed", pid, p.Name, p.Executable, since)
	}
	return messages.Say("PID %s: tree %s in %s, since %s, read-only", pid, p.Name, p.Executable, since)
}
