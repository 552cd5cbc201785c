// Keeps each panel in step with the view, through the Dash callbacks of components/server/wire.py.
// A panel has at most one question under way, and asks again only if the view has moved on meanwhile.
// So a fast drag builds no backlog and never ends on a stale picture.
(() => {
  const scope = (window.scope ??= {});
  const LINES = 5; // as in components/server/wire.py
  const PATIENCE = 90_000; // milliseconds until a question counts as lost; an answer may wait for the compiler
  const RENDERING = 100; // milliseconds that Dash may take to put new children in
  const lines = Array(LINES).fill(null);
  const holders = () => [...document.querySelectorAll("[data-panel]")];
  const watched = (holder) => holder.dataset.watch.split(" ");
  const watches = (holder, key) => watched(holder).some((name) => (name.endsWith("*") ? key.startsWith(name.slice(0, -1)) : name === key));
  const question = (holder) => JSON.stringify([holder.dataset.panel, ...Object.entries(scope.view).filter(([key]) => watches(holder, key)).sort()]);
  const isDue = (holder) => (holder.inSight || "eager" in holder.dataset) && holder.asked !== question(holder);
  const isBehind = (holder) => Boolean(holder.busy || isDue(holder));
  let scheduled = 0;
  let count = 0;

  // Panels far below the fold wait until they are scrolled to.
  const lookout = new IntersectionObserver((entries) => {
    entries.forEach(({ target, isIntersecting }) => (target.inSight = isIntersecting));
    refreshSoon();
  });

  function refreshSoon() {
    scheduled ||= setTimeout(refresh);
  }

  scope.isNavigating = () => {
    const page = document.getElementById("page");
    return Boolean(page) && isBehind(page);
  };

  function refresh() {
    scheduled = 0;
    if (!scope.offline) askWhatIsDue();
    holders().forEach(markIfStale);
    document.documentElement.classList.toggle("busy", holders().some(isBehind));
  }

  function askWhatIsDue() {
    // While the page itself is behind, the others may be about to go.
    const asking = scope.isNavigating() ? [document.getElementById("page")] : holders();
    const due = asking.filter((holder) => !holder.busy && isDue(holder));
    // A callback takes Dash longer than most panels take the server, so those that were quick share one.
    ask(due.filter((holder) => holder.quick));
    due.filter((holder) => !holder.quick).forEach((holder) => ask([holder]));
  }

  // A panel that falls behind the view while the server is down stays marked until it has caught up.
  function markIfStale(holder) {
    if (scope.offline || "stale" in holder.dataset) holder.toggleAttribute("data-stale", isBehind(holder));
  }

  function ask(party) {
    const line = lines.indexOf(null);
    if (line < 0 || !party.length) return;
    for (const holder of party) {
      Object.assign(holder, { busy: true, outdated: false, asked: question(holder) });
      holder.setAttribute("aria-busy", true);
    }
    const number = ++count;
    lines[line] = { party, number, visit: scope.view.visit, timer: setTimeout(giveUp, PATIENCE, line) };
    dash_clientside.set_props(`ask-${line}`, { data: { panels: party.map((holder) => holder.dataset.panel), view: scope.view, number } });
  }

  function giveUp(line) {
    lines[line].party.forEach((holder) => (holder.asked = null));
    hangUp(line);
  }

  // The server has gone, or is back: either way the questions under way will get no answer.
  document.addEventListener("server", () => {
    lines.forEach((call, line) => call && giveUp(line));
    if (scope.offline) return refreshSoon();
    const page = document.getElementById("page");
    if (page) page.asked = null;
    scope.refresh();
  });

  function hangUp(line) {
    const { party, timer } = lines[line];
    clearTimeout(timer);
    for (const holder of party) {
      holder.busy = false;
      holder.removeAttribute("aria-busy");
    }
    lines[line] = null;
    refreshSoon();
  }

  scope.receive = async (line, { number, answers }) => {
    if (lines[line]?.number !== number) return;
    const { party, visit } = lines[line];
    const take = async (holder, index) => {
      if (holder.outdated || visit !== scope.view.visit) holder.asked = null; // it is about somewhere else
      else if (holder.isConnected) await show(holder, answers[index]);
    };
    try {
      await Promise.all(party.map(take));
    } finally {
      if (lines[line]?.number === number) hangUp(line);
    }
  };

  async function show(holder, { figure, children, identity, message, note, front, design, scenes, patch, again, quick }) {
    holder.quick = quick;
    holder.dataset.message = message ?? "";
    holder.closest(".card")?.querySelector(".note")?.replaceChildren(note ?? "");
    if (patch) {
      const current = holder.asked === question(holder);
      scope.set(patch);
      if (current) holder.asked = question(holder);
    }
    if (children !== undefined && (!identity || identity !== holder.identity)) {
      // Dash forgets the panels inside at once, though they leave the page a moment later.
      holder.querySelectorAll("[data-panel]").forEach((inner) => (inner.outdated = true));
      dash_clientside.set_props(holder.id, { children });
      if ("reveal" in holder.dataset) setTimeout(() => holder.scrollIntoView({ block: "nearest" }), RENDERING);
    }
    holder.identity = identity;
    if (holder.dataset.panel === "front") scope.showFront(front);
    if (design) scope.describe(design);
    if (scenes) scope.scenes = scenes;
    if (again) setTimeout(() => ((holder.asked = null), refreshSoon()), again);
    if (figure) await scope.draw(holder, figure);
  }

  scope.isWaitingFor = (key) => holders().some((holder) => "paces" in holder.dataset && watches(holder, key) && isBehind(holder));

  new MutationObserver((records) => {
    if (records.every(({ target }) => target.closest?.(".plot, .slider, .live"))) return;
    holders().forEach((holder) => lookout.observe(holder));
    scope.showControls();
    refreshSoon();
  }).observe(document.documentElement, { childList: true, subtree: true, attributeFilter: ["data-panel", "data-slider", "data-select", "data-choice"] });
  document.addEventListener("view", refreshSoon);
})();
