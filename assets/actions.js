// Sends what users ask the server to do, and carries out its reply (components/actions.py).
(() => {
  const scope = (window.scope ??= {});
  let askingForm = null;

  scope.act = (name, values, form = null) => {
    askingForm = form;
    dash_clientside.set_props("action", { data: { name, values, view: scope.view, at: Date.now() } });
  };

  scope.notify = (text, bad = false) => {
    const notice = scope.element("div", { className: bad ? "notice bad" : "notice", role: bad ? "alert" : "status" }, text);
    notice.addEventListener("click", () => notice.remove());
    (document.querySelector("dialog[open]") ?? document.body).append(notice);
    setTimeout(() => notice.remove(), bad ? 12_000 : 4000);
  };

  scope.obey = ({ go, patch, notice, error, problems = {}, job }) => {
    askingForm?.querySelectorAll("[name]").forEach((field) => {
      field.ariaInvalid = field.name in problems;
      if (field.name in problems) field.closest("details")?.setAttribute("open", "");
    });
    const complaint = askingForm?.querySelector(".complaint");
    complaint?.replaceChildren(error ?? "");
    if (error) complaint?.scrollIntoView({ block: "nearest" });
    document.querySelectorAll(".notice").forEach((old) => old.remove());
    if (error ? !complaint : notice) scope.notify(error ?? notice, Boolean(error));
    if (job) dash_clientside.set_props("job", { data: { key: job, at: Date.now() } });
    if (go) scope.go(go);
    if (!error) scope.set({ ...patch, changes: (scope.view.changes ?? 0) + 1 });
    askingForm = null;
  };

  async function upload(file) {
    if (!file) return;
    const most = Number(document.querySelector("[data-upload]").dataset.upload);
    if (file.size > most) return scope.notify(`${file.name} is larger than ${most >> 20} MB, the most that can be opened.`, true);
    scope.notify(`Reading ${file.name}…`);
    const response = await fetch("/upload", { method: "POST", body: file, headers: { "X-File-Name": encodeURIComponent(file.name) } });
    scope.obey(await response.json());
  }

  const chooser = Object.assign(document.createElement("input"), { type: "file", id: "file", hidden: true });
  chooser.addEventListener("change", () => upload(chooser.files[0]).finally(() => (chooser.value = "")));
  document.body.append(chooser);
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") upload(event.dataTransfer.files[0]);
    });
  }
})();
