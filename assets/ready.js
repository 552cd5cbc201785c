// Few designs can win, so a cheap panel's pictures of those that a drag may pick are fetched beforehand.
(() => {
  const scope = window.scope;
  const QUIET = 200; // milliseconds that the page must have been idle
  const AT_ONCE = 12; // few, so that a question of the user's is not kept waiting
  const MOST_KEPT = 600;
  const SPELL = 4; // milliseconds
  const isBusy = () => document.documentElement.matches(".busy");
  let timer = 0;
  let isFetching = false;

  // All that its answers depend on, but for the design.
  function subjectOf(holder) {
    const others = scope.watchedBy(holder).filter(([key]) => !["row", "selected"].includes(key));
    return JSON.stringify(others.sort());
  }

  function answersOf(holder) {
    const subject = subjectOf(holder);
    if (holder.ready?.subject !== subject || holder.ready.byRow.size > MOST_KEPT)
      holder.ready = { subject, byRow: new Map() };
    return holder.ready.byRow;
  }

  scope.readyAnswer = (holder) =>
    holder.isReady && scope.view.selected === undefined ? answersOf(holder).get(scope.view.row) : undefined;

  scope.getReady = (holders) => {
    clearTimeout(timer);
    const wanting = holders.filter((holder) => holder.isReady && holder.inSight);
    const isWorthIt = wanting.length && scope.view.state !== "running"; // else the designs will soon be others
    if (isWorthIt) timer = setTimeout(fetchMissing, QUIET, wanting);
  };

  async function fetchMissing(holders) {
    if (isFetching) return;
    isFetching = true;
    const rows = await rowsWithinReach();
    for (const holder of holders) await fetchFor(holder, rows);
    isFetching = false;
  }

  // In short spells, since the user may begin a drag at any time.
  async function rowsWithinReach() {
    const rows = new Set();
    let began = performance.now();
    for (const row of scope.rowsWithinReach()) {
      if (isBusy() || rows.add(row).size === MOST_KEPT) break;
      if (performance.now() - began < SPELL) continue;
      await new Promise((resolve) => setTimeout(resolve));
      began = performance.now();
    }
    return [...rows];
  }

  async function fetchFor(holder, rows) {
    const byRow = answersOf(holder);
    const missing = rows.filter((row) => !byRow.has(row));
    const isStillWanted = () => answersOf(holder) === byRow && !isBusy();
    while (missing.length && isStillWanted()) {
      const batch = missing.splice(0, AT_ONCE);
      const patchFor = (row) => ({ selected: row, row, compact: holder.isCompact });
      const answers = await scope.fetchAnswers(
        batch.map((row) => ({ name: holder.dataset.panel, patch: patchFor(row) })),
      );
      for (const [index, answer] of (answers ?? []).entries())
        if (answer.figure) byRow.set(batch[index], answer);
    }
  }
})();
