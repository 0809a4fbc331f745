"use strict";
{
  const byId = (id) => document.getElementById(id);
  const { shapes, lines, frames, stops, rows, lineHeight } = JSON.parse(byId("reel").textContent);
  const main = document.querySelector("main"), svg = main.firstChild, slider = byId("time");
  const last = frames.length - 1;

  // screens[frame][row] is a line.
  const screens = [];
  for (const [, ...changes] of frames) {
    const screen = screens.length ? screens[screens.length - 1].slice() : new Array(rows).fill(0);
    for (let i = 0; i < changes.length; i += 2) screen[changes[i]] = changes[i + 1];
    screens.push(screen);
  }
  const groups = screens[0].map((_, row) => {
    const group = svg.appendChild(document.createElementNS(svg.namespaceURI, "g"));
    group.setAttribute("transform", `translate(0 ${row * lineHeight})`);
    return group;
  });

  let at = -1, timer = 0;

  const show = (frame) => {
    screens[frame].forEach((line, row) => {
      if (at < 0 || line !== screens[at][row]) groups[row].innerHTML = lines[line].map((shape) => shapes[shape]).join("");
    });
    at = slider.value = frame;
  };

  // The address names the stop, or the one before, so that a reload or a link returns to it.
  const restAt = (frame) => {
    clearTimeout(timer);
    timer = 0;
    show(Math.max(0, Math.min(frame, last)));
    main.setAttribute("aria-busy", false);
    try {
      history.replaceState(null, "", "#" + stops.filter((stop) => stop <= at).length);
    } catch {
      // A sandboxed frame has no address to change.
    }
  };

  const playFrom = (frame) => {
    if (stops.includes(frame)) return restAt(frame);
    show(frame);
    main.setAttribute("aria-busy", true);
    timer = setTimeout(() => playFrom(frame + 1), frames[frame][0]);
  };

  const still = matchMedia("(prefers-reduced-motion: reduce)");
  const goOn = () => {
    if (at === last) return;
    if (timer || still.matches) restAt(stops.find((stop) => stop > at));
    else playFrom(at + 1);
  };
  const goBack = () => restAt(stops.filter((stop) => stop < at).pop() ?? 0);

  const keys = {
    ArrowRight: goOn, ArrowDown: goOn, PageDown: goOn, Enter: goOn,
    ArrowLeft: goBack, ArrowUp: goBack, PageUp: goBack, Backspace: goBack,
    " ": () => (timer ? restAt(at) : goOn()),
    ".": () => restAt(at + 1),
    ",": () => restAt(at - 1),
    Home: () => restAt(0),
    End: () => restAt(last),
    f: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
  };
  addEventListener("keydown", (event) => {
    const pressesButton = event.target.tagName === "BUTTON" && (event.key === " " || event.key === "Enter");
    if (!keys[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  main.onmousedown = (event) => event.detail > 1 && event.preventDefault(); // quick clicks select no word
  main.onclick = (event) => getSelection().isCollapsed && (event.clientX < innerWidth / 4 ? goBack() : goOn());
  byId("back").onclick = goBack;
  byId("on").onclick = goOn;
  slider.max = last;
  slider.oninput = () => restAt(Number(slider.value));

  const named = () => stops[Number(location.hash.slice(1)) - 1];
  onhashchange = () => restAt(named() ?? at);
  if (named() === undefined) goOn();
  else restAt(named());
}
