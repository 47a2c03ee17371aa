// The page around a report. The build puts the report's own script before this, as the function reportScript.
// The report is drawn in this document, not in a frame, so that the address, Back, Find and Print are its own.
(() => {
  "use strict";
  const part = (name) => document.getElementById("web-" + name);
  const root = document.documentElement, ownTitle = document.title;
  const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

  function bundled(name) {
    const text = atob(part(name).textContent), bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes;
  }

  // The worker

  // Engine is one worker. It takes one request at a time, and none once it has stopped.
  class Engine {
    constructor() {
      this.worker = new Worker(URL.createObjectURL(new Blob([bundled("worker")], { type: "text/javascript" })));
      this.stopped = new Promise((_, reject) => (this.fail = reject));
      this.worker.onerror = (event) => this.stop(new Error(event.message ?? "the worker did not start"));
      this.ready = this.send({ action: "start", program: bundled("program") });
      this.ready.catch(() => {}); // the first request reports it
    }

    send(request, onProgress) {
      const answered = new Promise((resolve) => {
        this.worker.onmessage = ({ data }) => {
          if (data.progress) onProgress(data.progress);
          else if (data.reply) resolve(data.reply);
          else this.stop(new Error(data.crash));
        };
      });
      this.worker.postMessage(request);
      return Promise.race([this.stopped, answered]);
    }

    async ask(request, onProgress) {
      await this.ready;
      return this.send(request, onProgress);
    }

    stop(reason) {
      this.isStopped = true;
      this.worker.terminate();
      this.fail(reason);
    }
  }

  const cancelled = new Error("cancelled");
  let engine = null;
  let task = null; // the request that is under way
  let chosen = []; // the files that were given last
  let shown = null; // the report: its bytes, and what ends its listeners

  // run returns the worker's reply, or null if the request was cancelled.
  async function run(request, doing) {
    const own = (task = {});
    showProgress(doing);
    try {
      if (!engine || engine.isStopped) engine = new Engine();
      return await engine.ask(request, ({ done, total }) => {
        if (done === total) showProgress("Looking for risks and causes…");
        else if (total > 1) showProgress(`Reading plans: ${done} of ${total}`, done / total);
      });
    } catch (error) {
      if (error === cancelled) return null;
      const text = `error: the browser could not finish the work: ${error.message}\n` +
        "  hint: try fewer plans at once, a newer browser, or the planinspect command\n";
      return { diagnostics: [{ severity: "error", text }] };
    } finally {
      if (task === own) endProgress();
    }
  }

  // Messages

  function showProgress(doing, share) {
    part("busy").hidden = false;
    part("doing").textContent = doing;
    if (share) part("progress").value = share;
    else part("progress").removeAttribute("value");
    part("cancel").hidden = Boolean(shown); // that would lose the plans behind the report
    part("redact").ariaDisabled = "true";
  }

  function endProgress() {
    task = null;
    part("busy").hidden = true;
    part("redact").ariaDisabled = "false";
  }

  function message(tag, level, text) {
    return Object.assign(document.createElement(tag), { className: "alert " + level, textContent: text });
  }

  const levels = { error: "Error", warning: "Warning", note: "Note" };
  const printed = ({ severity, text }) => message("pre", levels[severity], text.trimEnd());
  const isError = ({ severity }) => severity === "error";
  const isLocked = ({ code }) => code === "no-passphrase" || code === "wrong-passphrase";

  function tell(diagnostics) {
    const locked = diagnostics.find(isLocked), notes = diagnostics.filter((d) => !isError(d));
    // The form asks for a missing passphrase better than the command's hint, which names a flag.
    const errors = diagnostics.filter((d) => isError(d) && d.code !== "no-passphrase");
    part("errors").replaceChildren(...errors.map(printed));
    part("saved").replaceChildren();
    part("notes").hidden = notes.length === 0;
    part("notes").firstElementChild.textContent = counted(notes.length, "remark") + " on reading";
    part("notes").lastElementChild.replaceChildren(...notes.map(printed));
    part("unlock").hidden = !locked;
    part("locked").textContent = locked?.path ?? "";
    part("passphrase").value = "";
    if (diagnostics.some(isError)) part("messages").scrollIntoView({ block: "nearest" });
    if (locked) part("passphrase").focus();
  }

  // The report

  // The report's script listens on the window and the document for good, so here a signal is added to end that.
  function startReportScript(signal) {
    for (const target of [window, document]) {
      target.addEventListener = (type, listener, capture) =>
        EventTarget.prototype.addEventListener.call(target, type, listener, { capture, signal });
    }
    try {
      reportScript();
      document.dispatchEvent(new Event("DOMContentLoaded"));
    } finally {
      for (const target of [window, document]) delete target.addEventListener;
    }
  }

  function showStart(isShown) {
    part("start").hidden = !isShown;
    part("bar").hidden = part("report").hidden = isShown;
  }

  function showReport(data) {
    const report = new DOMParser().parseFromString(new TextDecoder().decode(data), "text/html");
    shown = { data, listeners: new AbortController() };
    document.title = report.title;
    part("report").replaceChildren(...report.body.childNodes);
    showStart(false);
    scrollTo(0, 0);
    part("report").focus({ preventScroll: true });
    startReportScript(shown.listeners.signal);
  }

  // An address that came with the page is kept for the first report. That of a report ends with it.
  function reset() {
    if (task) engine.stop(cancelled);
    endProgress();
    tell([]);
    if (!shown) return;
    shown.listeners.abort();
    shown = null;
    document.title = ownTitle;
    history.replaceState(null, "", location.href.split("#")[0]);
    part("report").replaceChildren();
    showStart(true);
  }

  // Actions

  async function open(files, passphrase = "") {
    if (files.length === 0) return;
    reset();
    chosen = files;
    const what = files.length === 1 ? files[0].name : counted(files.length, "file");
    const reply = await run({ action: "open", files, passphrase }, `Reading ${what}…`);
    if (reply?.data) showReport(reply.data);
    if (reply) tell(reply.diagnostics);
  }

  function close() {
    engine?.stop(cancelled); // which frees the plans
    chosen = [];
    reset();
    part("choose").focus();
  }

  function save(name, data, type) {
    const href = URL.createObjectURL(new Blob([data], { type })), longEnough = 60_000;
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), longEnough);
  }

  function saveReport() {
    const stem = chosen.length === 1 ? chosen[0].name.replace(/(?<=.)\.[^.]*$/, "") : "plans";
    save(stem + ".report.html", shown.data, "text/html");
  }

  async function saveRedacted() {
    if (task) return;
    part("saved").replaceChildren();
    // A worker that has died took the plans with it.
    if (engine.isStopped) return open(chosen);
    const reply = await run({ action: "redact" }, "Redacting…");
    if (!reply?.data) return part("saved").replaceChildren(...(reply?.diagnostics ?? []).map(printed));
    save(reply.name, reply.data, "application/octet-stream");
    const values = counted(reply.replaced, "different value");
    const text = `${reply.name} has placeholders for ${values}, and is not encrypted. ` +
      (reply.dropped && `It lacks what cannot be inspected: ${reply.dropped}. `) +
      "Names, addresses and values that no rule calls secret remain, so read all of it before you share it.";
    part("saved").replaceChildren(message("p", "Note", text));
  }

  part("choose").onclick = part("other").onclick = () => part("files").click();
  part("example").onclick = () => open([new File([bundled("example-plan")], "example.plan")]);
  part("home").onclick = part("cancel").onclick = close;
  part("save").onclick = saveReport;
  part("redact").onclick = saveRedacted;
  part("files").onchange = ({ target }) => {
    open([...target.files]);
    target.value = ""; // so that the same file can be chosen again
  };
  part("unlock").onkeydown = (event) => event.stopPropagation(); // or the report would take j, k and /
  part("unlock").onsubmit = (event) => {
    event.preventDefault();
    open(chosen, part("passphrase").value);
  };

  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    root.classList.add("dragging");
  });
  addEventListener("dragleave", (event) => event.relatedTarget ?? root.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    root.classList.remove("dragging");
    open([...event.dataTransfer.files]);
  });

  root.classList.add("js");
  // The worker starts once the page is drawn, so that it is ready by the time that a file is.
  requestAnimationFrame(() => setTimeout(() => (engine ??= new Engine())));
})();
