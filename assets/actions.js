// Sends what users ask the server to do, once, and carries out its reply (components/core/actions.py).
(() => {
  const scope = window.scope;
  const ECHO = 400; // milliseconds after a reply in which the same order counts as part of a double click
  const OFFLINE = "Not done: the server is not running.";
  const LOST = "The server did not answer, so this may not have been done.";
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const queues = {}; // by action, so that Pause and Stop, say, arrive in their order
  let latest = null; // the order that is under way, or has only just been answered

  async function post(path, body, headers) {
    if (scope.offline) return { error: OFFLINE, unanswered: true };
    try {
      const response = await fetch(path, { method: "POST", body, headers });
      return response.ok ? await response.json() : { error: `The server refused: ${response.statusText}.` };
    } catch {
      return { error: LOST, unanswered: true };
    }
  }

  async function save({ name, content }) {
    const file = await fetch(`data:application/octet-stream;base64,${content}`);
    const href = URL.createObjectURL(await file.blob());
    scope.element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  function complain(form, error, problems) {
    for (const field of form.querySelectorAll("[name]")) {
      field.ariaInvalid = field.name in problems;
      if (field.name in problems) field.closest("details")?.setAttribute("open", "");
    }
    const complaint = form.querySelector(":scope > .complaint");
    complaint.replaceChildren(error ?? "");
    if (error) complaint.scrollIntoView({ block: "nearest" });
  }

  function obey({ go, patch, notice, undo, download, error, unanswered, problems = {} }, topic, form) {
    const inForm = form?.isConnected && !unanswered;
    if (inForm) complain(form, error, problems);
    scope.dismiss(topic);
    if (error && !inForm) scope.notify(error, { bad: true, topic });
    if (notice) scope.notify(notice, { undo, topic });
    if (download) save(download);
    if (go) scope.go(go);
    if (!error) scope.refresh(patch);
  }

  // Runs `work`, unless it repeats the latest order. Resolves to whether the server did it.
  function once(signature, work) {
    if (latest?.signature !== signature) {
      const order = { signature, outcome: work().then(outlastEcho) };
      order.outcome.finally(() => {
        if (latest === order) latest = null;
      });
      latest = order;
    }
    return latest.outcome;
  }

  async function outlastEcho({ error }) {
    if (error) return false;
    do await pause(ECHO);
    while (scope.isNavigating() && !scope.offline); // the old page's button is still there
    return true;
  }

  scope.act = (name, values, form = null) => {
    const id = crypto.getRandomValues(new Uint32Array(3)).join();
    const body = JSON.stringify({ id, name, values, view: scope.view });
    const send = () => post("action", body, { "Content-Type": "application/json" });
    return once(JSON.stringify([name, values]), async () => {
      queues[name] = Promise.resolve(queues[name]).then(send);
      const reply = await queues[name];
      obey(reply, name, form);
      return reply;
    });
  };

  async function upload(file) {
    if (!file) return;
    const most = Number(document.querySelector("[data-upload]")?.dataset.upload);
    if (file.size > most) {
      const error = `${file.name} is larger than ${most >> 20} MB, the most that can be opened.`;
      return obey({ error }, "upload");
    }
    await once(JSON.stringify([file.name, file.size]), async () => {
      scope.dismiss("upload");
      scope.notify(`Reading ${file.name}…`, { topic: "upload" });
      const reply = await post("upload", file, { "X-File-Name": encodeURIComponent(file.name) });
      obey(reply, "upload");
      return reply;
    });
  }

  const chooser = Object.assign(document.createElement("input"), { type: "file", id: "file", hidden: true });
  chooser.addEventListener("change", () => {
    upload(chooser.files[0]);
    chooser.value = "";
  });
  document.body.append(chooser);
  scope.chooseFile = () => (scope.offline ? obey({ error: OFFLINE }, "upload") : chooser.click());

  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") upload(event.dataTransfer.files[0]);
    });
  }
})();
