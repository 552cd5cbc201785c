// Tells the server what the user is looking at, so that a notebook can read the choice back.
(() => {
  const scope = window.scope;
  if (!("reportsView" in document.documentElement.dataset)) return;
  let reported = null;
  let sending = false;

  // One report at a time, so that the last to arrive is the latest.
  async function report() {
    if (sending || reported === scope.view) return;
    sending = true;
    reported = scope.view;
    const headers = { "Content-Type": "application/json" };
    await fetch("view", { method: "POST", headers, body: JSON.stringify(reported) }).catch(() => {});
    sending = false;
    report();
  }

  document.addEventListener("view", report);
})();
