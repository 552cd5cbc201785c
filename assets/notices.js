// Short messages at the foot of the page, some with a button that undoes what they tell of.
(() => {
  const scope = window.scope;
  const MOST = 3;
  const tray = Object.assign(document.createElement("div"), { id: "notices", className: "live" });

  // Only what is inside an open dialog can be clicked, and the dialog may close or go at any time.
  function place() {
    const host = document.querySelector("dialog[open]") ?? document.body;
    if (tray.children.length && tray.parentNode !== host) host.append(tray);
  }
  const watched = { childList: true, subtree: true, attributeFilter: ["open"] };
  new MutationObserver(place).observe(document.body, watched);

  function undoButton([action, values]) {
    const button = scope.element("button", {}, "Undo");
    Object.assign(button.dataset, { action, arguments: JSON.stringify(values) });
    return button;
  }

  function expire(notice, milliseconds) {
    const isInUse = () => notice.matches(":hover, :focus-within");
    setTimeout(() => (isInUse() ? expire(notice, 1000) : notice.remove()), milliseconds);
  }

  // The `topic` lets `dismiss` find a notice again.
  scope.notify = (text, { bad = false, undo = null, topic = null } = {}) => {
    const properties = bad
      ? { className: "notice bad", role: "alert" }
      : { className: "notice", role: "status" };
    const notice = scope.element("div", properties, scope.element("span", {}, text));
    if (undo) {
      notice.append(undoButton(undo));
    } else {
      notice.topic = topic;
      notice.addEventListener("click", () => notice.remove());
      [...tray.children].find((old) => old.textContent === text)?.remove();
    }
    tray.append(notice);
    if (tray.children.length > MOST) tray.firstChild.remove();
    place();
    expire(notice, bad || undo ? 15_000 : 5000);
  };

  scope.dismiss = (topic) => {
    for (const notice of [...tray.children]) if (notice.topic === topic) notice.remove();
  };
})();
