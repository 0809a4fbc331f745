//go:build unix

package cli_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// A browser is one tab of headless Chromium, driven over its DevTools pipe.
type browser struct {
	*testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int

	requests []string // every address that the tab has asked for
	errors   []string // its uncaught exceptions and refusals
}

type object = map[string]any

// openBrowser skips the test where there is no Chromium, unless CANOPY_BROWSER names one.
func openBrowser(t *testing.T, d *desk) *browser {
	program := os.Getenv("CANOPY_BROWSER")
	if program == "" {
		program, _ = exec.LookPath("chromium")
	}
	if program == "" {
		t.Skip("install chromium, or name a browser in CANOPY_BROWSER")
	}
	args := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + filepath.Join(d.dir, "profile"), "--no-first-run",
		"--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
	}
	if os.Geteuid() == 0 { // as root it does not start with its sandbox
		args = append(args, "--no-sandbox")
	}
	theirCommands, commands, err := os.Pipe()
	must(t, err)
	replies, theirReplies, err := os.Pipe()
	must(t, err)
	cmd := d.command(program, args...)
	cmd.Env, cmd.ExtraFiles = append(cmd.Env, "HOME="+d.dir), []*os.File{theirCommands, theirReplies}
	must(t, cmd.Start())
	theirCommands.Close()
	theirReplies.Close()
	t.Cleanup(func() {
		commands.Close() // which ends it
		_ = cmd.Wait()
		replies.Close()
	})
	must(t, replies.SetReadDeadline(time.Now().Add(5*hangGuard)))

	b := &browser{T: t, commands: commands, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Page", "Network", "Runtime", "Log"} {
		b.call(domain+".enable", object{})
	}
	b.call("Emulation.setDeviceMetricsOverride", object{"width": 1000, "height": 700, "deviceScaleFactor": 1, "mobile": false})
	return b
}

type devToolsMessage struct {
	ID                    int
	Method                string
	Params, Result, Error object
}

func (b *browser) read() (m devToolsMessage) {
	b.Helper()
	raw, err := b.replies.ReadBytes(0)
	must(b, err)
	must(b, json.Unmarshal(raw[:len(raw)-1], &m))
	switch m.Method {
	case "Network.requestWillBeSent":
		b.requests = append(b.requests, m.Params["request"].(object)["url"].(string))
	case "Runtime.exceptionThrown", "Log.entryAdded":
		b.errors = append(b.errors, string(raw))
	}
	return m
}

func (b *browser) call(method string, params object) object {
	b.Helper()
	b.lastID++
	command := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	raw, err := json.Marshal(command)
	must(b, err)
	_, err = b.commands.Write(append(raw, 0))
	must(b, err)
	for {
		m := b.read()
		if m.Error != nil {
			b.Fatalf("%s: %v", method, m.Error)
		}
		if m.ID == b.lastID {
			return m.Result
		}
	}
}

func (b *browser) visit(file string) {
	b.Helper()
	b.call("Page.navigate", object{"url": "file://" + file})
	for loaded := false; !loaded; {
		loaded = b.read().Method == "Page.loadEventFired"
	}
}

// eval returns the value of some JavaScript, and waits for it if it is a promise.
func (b *browser) eval(script string) any {
	b.Helper()
	reply := b.call("Runtime.evaluate", object{"expression": script, "returnByValue": true, "awaitPromise": true})
	if problem := reply["exceptionDetails"]; problem != nil {
		b.Fatalf("%s: %v", script, problem)
	}
	return reply["result"].(object)["value"]
}

func (b *browser) press(key string) {
	b.call("Input.dispatchKeyEvent", object{"type": "keyDown", "key": key})
	b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key})
}

func (b *browser) click(x, y int) {
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

// words returns the text that is drawn now, in reading order, with one space between words.
func (b *browser) words() string {
	b.Helper()
	return b.eval(`[...document.querySelectorAll("text")].filter(t => getComputedStyle(t.parentNode).display != "none")
		.map(t => [t.getBoundingClientRect(), t.textContent])
		.sort(([a], [b]) => Math.abs(a.bottom - b.bottom) > a.height / 2 ? a.bottom - b.bottom : a.left - b.left)
		.map(([, words]) => words).join(" ")`).(string)
}
