// Keeps each panel in step with the view, through the Dash callbacks of components/server/wire.py.
// An answer lists the keys that its panel read, and the panel is asked again when one of those changes.
// It has at most one question under way, so a fast drag builds no backlog and never ends on a stale picture.
(() => {
  const scope = window.scope;
  const CHANNELS = 5; // as in wire.py
  const PATIENCE = 90_000; // milliseconds until a question counts as lost; it may wait for the compiler
  const RENDERING = 100; // milliseconds that Dash may take to put new children in
  const questions = Array(CHANNELS).fill(null); // the one under way on each channel
  let scheduled = 0;
  let count = 0;

  // A holder is a panel's element. It keeps the view that it was `asked` about, and the keys to `watch`.
  const holders = () => [...document.querySelectorAll("[data-panel]")];
  const pageHolder = () => document.getElementById("page");

  function watches(holder, key) {
    const matches = (name) => (name.endsWith("*") ? key.startsWith(name.slice(0, -1)) : name === key);
    return holder.watch?.some(matches) ?? true;
  }

  function isOutOfDate(holder) {
    if (!holder.asked) return true;
    const keys = Object.keys({ ...holder.asked, ...scope.view });
    return keys.some((key) => watches(holder, key) && scope.differs(holder.asked[key], scope.view[key]));
  }

  const isDue = (holder) => (holder.inSight || "eager" in holder.dataset) && isOutOfDate(holder);
  const isBehind = (holder) => Boolean(holder.busy || isDue(holder));

  scope.isNavigating = () => Boolean(pageHolder()) && isBehind(pageHolder());

  // A player waits for the panel that sets its pace.
  scope.isWaitingFor = (key) =>
    holders().some((holder) => "paces" in holder.dataset && watches(holder, key) && isBehind(holder));

  function refreshSoon() {
    if (!scheduled) scheduled = setTimeout(refresh);
  }

  function askAgain(holder) {
    holder.asked = null;
    refreshSoon();
  }

  function refresh() {
    scheduled = 0;
    if (!scope.offline) askWhatIsDue();
    holders().forEach(markIfStale);
    document.documentElement.classList.toggle("busy", holders().some(isBehind));
  }

  function askWhatIsDue() {
    // While the page itself is behind, the others may be about to go.
    const candidates = scope.isNavigating() ? [pageHolder()] : holders();
    const due = candidates.filter((holder) => !holder.busy && isDue(holder));
    // A callback takes Dash longer than most panels take the server, so those that were quick share one.
    ask(due.filter((holder) => holder.quick));
    for (const holder of due) if (!holder.quick) ask([holder]);
  }

  // A panel that falls behind the view while the server is down stays marked until it has caught up.
  function markIfStale(holder) {
    if (scope.offline || "stale" in holder.dataset) holder.toggleAttribute("data-stale", isBehind(holder));
  }

  function ask(batch) {
    const channel = questions.indexOf(null);
    if (channel < 0 || !batch.length) return;
    for (const holder of batch) {
      Object.assign(holder, { busy: true, isReplaced: false, asked: scope.view });
      holder.setAttribute("aria-busy", true);
    }
    count += 1;
    const timer = setTimeout(giveUp, PATIENCE, channel);
    questions[channel] = { batch, number: count, visit: scope.view.visit, timer };
    const panels = batch.map((holder) => holder.dataset.panel);
    dash_clientside.set_props(`ask-${channel}`, { data: { panels, view: scope.view, number: count } });
  }

  function giveUp(channel) {
    questions[channel].batch.forEach(askAgain);
    release(channel);
  }

  function release(channel) {
    const { batch, timer } = questions[channel];
    clearTimeout(timer);
    for (const holder of batch) {
      holder.busy = false;
      holder.removeAttribute("aria-busy");
    }
    questions[channel] = null;
    refreshSoon();
  }

  scope.receive = async (channel, { number, answers }) => {
    if (questions[channel]?.number !== number) return;
    const { batch, visit } = questions[channel];
    const take = async (holder, index) => {
      if (holder.isReplaced || visit !== scope.view.visit) askAgain(holder);
      else if (holder.isConnected) await show(holder, answers[index]);
    };
    try {
      await Promise.all(batch.map(take));
    } finally {
      if (questions[channel]?.number === number) release(channel);
    }
  };

  // The fields are those of `Answer` in components/core/panel.py.
  async function show(holder, answer) {
    holder.watch = answer.watch;
    holder.quick = answer.quick;
    holder.dataset.message = answer.message ?? "";
    if (holder.nextElementSibling?.matches(".note"))
      holder.nextElementSibling.textContent = answer.note ?? "";
    if (answer.scopes) scope.scopes = answer.scopes;
    if (answer.patch) applyPatch(holder, answer.patch);
    showChildren(holder, answer);
    if (holder.dataset.panel === "front") scope.showFront(answer.front);
    if (answer.design) scope.describe(answer.design);
    if (answer.scenes) scope.scenes = answer.scenes;
    if (answer.again) askLater(holder, answer.again);
    if (answer.figure) await scope.draw(holder, answer.figure);
  }

  // A panel need not be asked again for a change that it made itself.
  function applyPatch(holder, patch) {
    const wasCurrent = !isOutOfDate(holder);
    scope.set(patch);
    if (wasCurrent) holder.asked = scope.view;
  }

  function askLater(holder, milliseconds) {
    clearTimeout(holder.timer);
    holder.timer = setTimeout(askAgain, milliseconds, holder);
  }

  function showChildren(holder, { children, identity }) {
    if (children === undefined || (identity && identity === holder.dataset.identity)) return;
    holder.dataset.identity = identity ?? "";
    // Dash forgets the panels inside at once, though they leave the page a moment later.
    for (const inner of holder.querySelectorAll("[data-panel]")) inner.isReplaced = true;
    dash_clientside.set_props(holder.id, { children });
    if ("reveal" in holder.dataset) setTimeout(() => holder.scrollIntoView({ block: "nearest" }), RENDERING);
  }

  // The server has gone, or is back: either way the questions under way will get no answer.
  document.addEventListener("server", () => {
    for (const [channel, question] of questions.entries()) if (question) giveUp(channel);
    refreshSoon();
    if (scope.offline) return;
    if (pageHolder()) askAgain(pageHolder());
    scope.refresh();
  });

  // Panels far below the fold wait until they are scrolled to.
  const visibility = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) target.inSight = isIntersecting;
    refreshSoon();
  });

  function adoptNewElements() {
    for (const holder of holders()) visibility.observe(holder);
    scope.showControls();
    refreshSoon();
  }

  // Only then are all scripts there.
  document.addEventListener("DOMContentLoaded", () => {
    const attributeFilter = ["data-panel", "data-slider", "data-select", "data-choice", "data-go"];
    const isOurOwn = ({ target }) => target.closest?.(".plot, .slider, .live");
    const observer = new MutationObserver((records) => {
      if (!records.every(isOurOwn)) adoptNewElements();
    });
    observer.observe(document.body, { childList: true, subtree: true, attributeFilter });
    adoptNewElements();
  });
  document.addEventListener("view", refreshSoon);
})();
