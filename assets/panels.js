// Keeps each panel in step with the view, through the Dash callbacks of components/wire.py.
// A panel has at most one question under way, and asks again only if the view has moved on meanwhile.
// So a fast drag builds no backlog and never ends on a stale picture.
(() => {
  const scope = (window.scope ??= {});
  const LINES = 5; // as in components/wire.py
  const PATIENCE = 90_000; // milliseconds; a first-ever answer may wait for the compiler
  const lines = Array(LINES).fill(null);
  const holders = () => [...document.querySelectorAll("[data-panel]")];
  const watched = (holder) => holder.dataset.watch.split(" ");
  const watches = (holder, key) => watched(holder).some((name) => (name.endsWith("*") ? key.startsWith(name.slice(0, -1)) : name === key));
  const question = (holder) => JSON.stringify([holder.dataset.panel, ...Object.entries(scope.view).filter(([key]) => watches(holder, key)).sort()]);
  const isDue = (holder) => (holder.inSight || "eager" in holder.dataset) && holder.asked !== question(holder);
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

  function refresh() {
    scheduled = 0;
    const page = document.getElementById("page");
    const navigating = page && (page.busy || isDue(page)); // the others may be about to go
    const due = (navigating ? [page] : holders()).filter((holder) => !holder.busy && isDue(holder));
    // A callback takes Dash longer than most panels take the server, so those that were quick share one.
    ask(due.filter((holder) => holder.quick));
    due.filter((holder) => !holder.quick).forEach((holder) => ask([holder]));
    document.documentElement.classList.toggle("busy", holders().some((holder) => holder.busy || isDue(holder)));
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
    scope.notify("The server does not answer. Is it still running?", true);
    lines[line].party.forEach((holder) => (holder.asked = null));
    hangUp(line);
  }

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
      hangUp(line);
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
    }
    holder.identity = identity;
    if (holder.dataset.panel === "front") scope.showFront(front);
    if (design) scope.describe(design);
    if (scenes) scope.scenes = scenes;
    if (again) setTimeout(() => ((holder.asked = null), refreshSoon()), again);
    if (figure) await scope.draw(holder, figure);
  }

  scope.isWaitingFor = (key) => holders().some((holder) => "paces" in holder.dataset && watches(holder, key) && (holder.busy || isDue(holder)));

  new MutationObserver((records) => {
    if (records.every(({ target }) => target.closest?.(".plot, .slider, .live"))) return;
    holders().forEach((holder) => lookout.observe(holder));
    scope.showControls();
    refreshSoon();
  }).observe(document.documentElement, { childList: true, subtree: true, attributeFilter: ["data-panel", "data-slider", "data-select", "data-choice"] });
  document.addEventListener("view", refreshSoon);
})();
