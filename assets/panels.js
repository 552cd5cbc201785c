// Keeps each panel in step with the view, by asking the server (components/server/answers.py).
// An answer lists the keys that its panel read, and the panel is asked again when one of those changes.
// It has at most one question under way, so a fast drag builds no backlog and never ends on a stale picture.
(() => {
  const scope = window.scope;
  const MOST_QUESTIONS = 5; // a browser opens six connections to a server
  const MOST_PANELS = 24; // in one question
  const PATIENCE = 90_000; // milliseconds until a question counts as lost; it may wait for the compiler
  const RETRY = 500;
  const FRAME = 16;
  const HEAD_START = 250; // of the panels that lead
  const SLOW = 400; // one that took longer gets none
  const RENDERING = 100; // that Dash may take to put new children in
  const underWay = new Set(); // an AbortController for each question
  let scheduled = 0;

  // A holder is a panel's element. It keeps the view that it was `asked` about, and the keys to `watch`.
  const holders = () => [...document.querySelectorAll("[data-panel]")];
  const pageHolder = () => document.getElementById("page");
  const viewFor = (holder) => ({ ...scope.view, compact: holder.isCompact });

  function watches(holder, key) {
    const matches = (name) => (name.endsWith("*") ? key.startsWith(name.slice(0, -1)) : name === key);
    return holder.watch?.some(matches) ?? true;
  }

  function isOutOfDate(holder) {
    if (!holder.asked) return true;
    const view = viewFor(holder);
    const keys = Object.keys({ ...holder.asked, ...view });
    return keys.some((key) => watches(holder, key) && scope.differs(holder.asked[key], view[key]));
  }

  const isDue = (holder) => (holder.inSight || "eager" in holder.dataset) && isOutOfDate(holder);
  const isBehind = (holder) => Boolean(holder.question || isDue(holder));

  scope.isNavigating = () => Boolean(pageHolder()) && isBehind(pageHolder());
  scope.watchedBy = (holder) => Object.entries(viewFor(holder)).filter(([key]) => watches(holder, key));

  // A player waits for the panels that lead.
  scope.isWaitingFor = (key) =>
    holders().some((holder) => "leads" in holder.dataset && watches(holder, key) && isBehind(holder));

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
    const isBusy = holders().some(isBehind);
    document.documentElement.classList.toggle("busy", isBusy);
    if (!isBusy && !scope.offline) scope.getReady(holders());
  }

  // What is ready is painted first, and only then is the rest asked for.
  function followView() {
    const ready = holders().filter((holder) => isDue(holder) && scope.readyAnswer(holder));
    for (const holder of ready) {
      holder.asked = viewFor(holder);
      show(holder, scope.readyAnswer(holder));
    }
    if (!ready.length) return refreshSoon();
    clearTimeout(scheduled);
    document.documentElement.classList.add("busy");
    scheduled = setTimeout(refresh, FRAME);
  }

  function askWhatIsDue() {
    // While the page itself is behind, the others may be about to go.
    const candidates = scope.isNavigating() ? [pageHolder()] : holders();
    const due = candidates.filter((holder) => !holder.question && isDue(holder));
    for (const holder of due) holder.dueSince ||= performance.now();
    for (const leader of due.filter((holder) => "leads" in holder.dataset)) ask([leader]);
    const followers = due.filter((holder) => !("leads" in holder.dataset || givesWay(holder)));
    ask(followers.filter((holder) => holder.quick).slice(0, MOST_PANELS));
    for (const holder of followers) if (!holder.quick) ask([holder]);
  }

  // The front and the first tile have the server to themselves for a moment, if that was enough last time.
  function givesWay(holder) {
    const isHeldUp = holders().some((other) => "leads" in other.dataset && other.question && !other.isSlow);
    const remaining = holder.dueSince + HEAD_START - performance.now();
    if (isHeldUp && remaining > 0) setTimeout(refreshSoon, remaining);
    return isHeldUp && remaining > 0;
  }

  // A panel that falls behind the view while the server is down stays marked until it has caught up.
  function markIfStale(holder) {
    if (scope.offline || "stale" in holder.dataset) holder.toggleAttribute("data-stale", isBehind(holder));
  }

  // Resolves to an answer for each of the `panels`, or to null if the request fails.
  scope.fetchAnswers = async (panels, question = new AbortController()) => {
    const timer = setTimeout(() => question.abort(), PATIENCE);
    const body = JSON.stringify({ panels, view: scope.view });
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body };
    try {
      const response = await fetch("panels", { ...options, signal: question.signal });
      return response.ok ? await response.json() : null;
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  };

  async function ask(batch) {
    if (underWay.size >= MOST_QUESTIONS || !batch.length) return;
    const question = new AbortController();
    const views = batch.map(viewFor);
    const began = performance.now();
    underWay.add(question);
    for (const [index, holder] of batch.entries()) {
      Object.assign(holder, { question, asked: views[index], dueSince: 0 });
      holder.setAttribute("aria-busy", true);
    }
    try {
      const panels = batch.map(({ dataset, isCompact }) => ({
        name: dataset.panel,
        patch: { compact: isCompact },
      }));
      const answers = await scope.fetchAnswers(panels, question);
      for (const holder of batch) holder.isSlow = performance.now() - began > SLOW;
      if (!answers && !question.signal.aborted) await new Promise((resolve) => setTimeout(resolve, RETRY));
      await Promise.all(batch.map((holder, index) => take(holder, views[index], answers?.[index])));
    } finally {
      for (const holder of batch) {
        holder.question = null;
        holder.removeAttribute("aria-busy");
      }
      underWay.delete(question);
      refreshSoon();
    }
  }

  async function take(holder, view, answer) {
    if (holder.asked !== view || !holder.isConnected) return; // it has been overtaken
    if (answer && view.visit === scope.view.visit) await show(holder, answer);
    else askAgain(holder);
  }

  // The fields are those of `Answer` in components/core/panel.py.
  async function show(holder, answer) {
    Object.assign(holder, { watch: answer.watch, quick: answer.quick, isReady: answer.isReady });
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
    if (wasCurrent) holder.asked = viewFor(holder);
  }

  function askLater(holder, milliseconds) {
    clearTimeout(holder.timer);
    holder.timer = setTimeout(askAgain, milliseconds, holder);
  }

  function showChildren(holder, { children, identity }) {
    if (children === undefined || (identity && identity === holder.dataset.identity)) return;
    holder.dataset.identity = identity ?? "";
    // Dash forgets the panels inside at once, though they leave the page a moment later.
    for (const inner of holder.querySelectorAll("[data-panel]")) if (inner.question) askAgain(inner);
    dash_clientside.set_props(holder.id, { children });
    if ("reveal" in holder.dataset) setTimeout(() => holder.scrollIntoView({ block: "nearest" }), RENDERING);
  }

  // The server has gone, or is back: either way the questions under way will get no answer.
  document.addEventListener("server", () => {
    for (const question of underWay) question.abort();
    refreshSoon();
    if (scope.offline) return;
    if (pageHolder()) askAgain(pageHolder());
    scope.refresh();
  });

  // Panels that are scrolled or folded out of sight wait.
  const visibility = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) target.inSight = isIntersecting;
    refreshSoon();
  });

  const shapes = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries)
      target.isCompact = contentRect.width < 2 * contentRect.height;
    refreshSoon();
  });

  function adoptNewElements() {
    for (const holder of holders()) {
      visibility.observe(holder);
      if (holder.matches(".holder")) shapes.observe(holder);
    }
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
  document.addEventListener("view", ({ detail }) => (detail.includes("row") ? followView() : refreshSoon()));
})();
