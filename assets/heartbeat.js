// Watches the server (components/server/endpoints.py), and sends a "server" event when it goes or is back.
// Only a failed request means that it is down. A busy server answers late, but it answers.
(() => {
  const scope = window.scope;
  const INTERVAL = 700; // milliseconds
  const SECOND_TRY = 100;
  const PATIENCE = 15_000;
  const DOWN = "The server is not running. This page will reconnect by itself.";
  const SLOW = "Waiting for the server, which is busy or paused.";
  const banner = Object.assign(document.createElement("div"), { id: "banner", role: "status" });
  let last = null; // the latest heartbeat
  let misses = 0;

  scope.offline = false;

  function announce(offline) {
    scope.offline = offline;
    document.documentElement.classList.toggle("offline", offline);
    document.dispatchEvent(new Event("server"));
  }

  function say(words) {
    if (banner.textContent !== words) banner.textContent = words;
  }

  function hear(beat) {
    say("");
    const restarted = last && beat.instance !== last.instance;
    if (misses || restarted) announce(false);
    const failed = last && beat.failure?.at !== last.failure?.at;
    if (failed && beat.failure) scope.notify(beat.failure.words, { bad: true });
    last = beat;
    misses = 0;
  }

  function miss() {
    misses += 1;
    if (misses !== 2) return; // one request may also fail because the page is being left
    say(DOWN);
    announce(true);
  }

  async function listen() {
    const timer = setTimeout(() => scope.offline || say(SLOW), PATIENCE);
    await fetch("heartbeat", { cache: "no-store" })
      .then((response) => response.json())
      .then(hear, miss);
    clearTimeout(timer);
    setTimeout(listen, misses === 1 ? SECOND_TRY : INTERVAL);
  }

  document.body.append(banner);
  listen();
})();
