"use strict";
const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function button(text, onclick) {
  return Object.assign(element("button", text), { type: "button", onclick });
}

// A sandboxed page may use neither storage nor history. It then works, but remembers nothing.
function ifAllowed(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

// Colours

const themeKey = "planinspect-theme";

function switchTheme() {
  const theme = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = theme === "dark" ? "light" : "dark";
  ifAllowed(() => localStorage.setItem(themeKey, root.dataset.theme));
}

function restoreTheme() {
  const theme = ifAllowed(() => localStorage.getItem(themeKey));
  if (theme === "light" || theme === "dark") root.dataset.theme = theme;
}

// The text before a value, the old value, and the new one.
const twoSides = /^(\s*~ (?:(?:"(?:[^"\\]|\\.)*"|\S+) += )?)("(?:[^"\\]|\\.)*"|[^\s"]+) -> (.*)$/;

function paintLine(text, mark) {
  const line = element("span", "", mark === "." ? "" : mark);
  const sides = "uf".includes(mark) && twoSides.exec(text);
  if (!sides) line.append(text);
  else if (sides[3] === "(known after apply)") line.append(sides[1], sides[2], " -> ", element("em", sides[3]));
  else {
    const [, now, rest] = /^("(?:[^"\\]|\\.)*"|\([a-z ]+\)|[^\s,]*)(.*)$/.exec(sides[3]);
    const pair = element("span", "", "sides");
    pair.append(element("del", sides[2]), " -> ", element("ins", now));
    line.append(sides[1], pair, rest);
  }
  line.append("\n");
  return line;
}

function paint(pre) {
  const lines = pre.textContent.split("\n"), painted = document.createDocumentFragment();
  [...pre.dataset.marks].forEach((mark, i) => painted.append(paintLine(lines[i], mark)));
  pre.replaceChildren(painted);
  delete pre.dataset.marks;
}

// Rows

// A key comes from the address bar, so it is only ever looked up, and never made part of a selector or of markup.
const rowWith = (key) => byId("change=" + key);
const editWith = (key) => byId("edit=" + key) ?? rowWith(key);
const keyOf = (node) => node.id.slice(node.id.indexOf("=") + 1);
const isOutput = (row) => row.dataset.action === "output";

const sharedEdits = new Map(); // by their numbers
const sharedEditsOf = (row) => row.dataset.shared?.split(" ").map((number) => sharedEdits.get(number)) ?? [];

function has(row, facet, value) {
  if (facet === "action" && value === "destructive") return "destroys" in row.dataset;
  if (facet === "edit" && sharedEdits.has(value)) return sharedEditsOf(row).includes(sharedEdits.get(value));
  if (facet === "cause") return row.dataset.causes?.split("\n").includes(value);
  return row.dataset[facet] === value;
}

const texts = new Map();
function textOf(row, sectionTitle) {
  if (!texts.has(row)) {
    const parts = all("summary > :not(.alike), .predicate, .risk, .diff", row).map((part) => part.textContent);
    parts.push(...sharedEditsOf(row).map((edit) => edit.lastElementChild.textContent));
    parts.push(sectionTitle, row.dataset.action, "destroys" in row.dataset ? "destroyed" : "");
    texts.set(row, parts.join("\n").toLowerCase());
  }
  return texts.get(row);
}

function firstOfEachEdit(rows) {
  const firsts = new Map();
  for (const row of rows) {
    const edit = row.dataset.edit ?? row;
    if (!firsts.has(edit)) firsts.set(edit, row);
  }
  return [...firsts.values()];
}

// The list

function startList(form) {
  const rowsAtFirst = 100, rowsAtATime = 1000, manyRows = 300;
  const search = byId("search"), once = byId("once"), selects = all("select", form), pageTitle = document.title;
  const sections = all(".changes").map((node) => ({
    node, title: node.querySelector("h3 > span").textContent, rows: all(".row", node),
    matching: [], listed: [], limit: rowsAtFirst,
    more: node.querySelector(".list").appendChild(element("div", "", "more")),
  }));
  const rows = sections.flatMap((section) => section.rows);
  const onceAtFirst = rows.length > manyRows && !once.parentElement.hidden;

  // These and the form's controls are the whole view, which the address repeats.
  let editOf = null; // only the rows with this shared edit, or with this row's edit, are listed
  let current = null; // the row that was last unfolded, or linked to
  let unfolded = false;
  const exceptions = new Set(); // the rows that are not as "unfolded" says

  const isOpen = (row) => unfolded !== exceptions.has(row);

  function setOpen(row, open) {
    if (open === unfolded) exceptions.delete(row);
    else exceptions.add(row);
    if (open) current = row;
    else if (current === row) current = null;
  }

  function address() {
    const view = new URLSearchParams(), target = current?.hidden ? null : current;
    if (target) view.set("change", keyOf(target));
    if (search.value) view.set("search", search.value);
    for (const { name, value } of selects) if (value) view.set(name, value);
    if (editOf) view.set("edit", keyOf(editOf));
    if (once.checked !== onceAtFirst) view.set("once", once.checked);
    if (unfolded) view.set("unfold", "all");
    for (const row of exceptions) if (row !== target) view.append(unfolded ? "closed" : "open", keyOf(row));
    return "#" + view;
  }

  const save = () => ifAllowed(() => history.replaceState(null, "", address()));

  function restore() {
    const view = new URLSearchParams(location.hash.slice(1)), missing = [];
    const rowsNamed = (name) => view.getAll(name).map(rowWith).filter(Boolean);
    search.value = view.get("search") ?? "";
    for (const select of selects) {
      select.value = view.get(select.name) ?? "";
      if (select.selectedIndex < 0) select.value = "";
    }
    for (const name of ["action", "plan", "module", "type", "cause"]) {
      if (view.get(name) && !form.elements[name]?.value) missing.push([name, view.get(name)]);
    }
    for (const [name, find] of [["change", rowWith], ["edit", editWith]]) {
      if (view.get(name) && !find(view.get(name))) missing.push([name, view.get(name)]);
    }
    editOf = view.getAll("edit").map(editWith).find((node) => node?.dataset.edit) ?? null;
    once.checked = view.has("once") ? view.get("once") === "true" : onceAtFirst;
    unfolded = view.get("unfold") === "all";
    exceptions.clear();
    for (const row of rowsNamed(unfolded ? "closed" : "open")) exceptions.add(row);
    current = null;
    draw();
    tellMissing(missing);
    const [target] = rowsNamed("change");
    if (target) reveal(target);
  }

  function drawSection(section) {
    const isPinned = (row) => row === current || exceptions.has(row);
    const shown = new Set([...section.listed.slice(0, section.limit), ...section.matching.filter(isPinned)]);
    for (const row of section.rows) row.classList.toggle("shown", shown.has(row));
    for (const row of shown) row.open = isOpen(row);
    const left = section.listed.filter((row) => !shown.has(row));
    const offer = left.length > rowsAtATime ? `Show ${rowsAtATime} more of ${left.length}`
      : `Show the ${shown.size > 0 ? "other " : ""}${left.length}`;
    section.more.hidden = left.length === 0;
    section.more.replaceChildren(button(offer, () => {
      section.limit += rowsAtATime;
      drawSection(section);
      left[0].firstElementChild.focus();
    }));
  }

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = selects.filter((select) => select.value).map((select) => [select.name, select.value]);
    if (editOf) chosen.push(["edit", editOf.dataset.edit]);
    const isFiltered = words.length + chosen.length > 0;
    const isNarrowed = words.length > 0 || chosen.some(([facet]) => facet !== "plan");
    for (const section of sections) {
      section.matching = section.rows.filter((row) =>
        chosen.every(([facet, value]) => has(row, facet, value)) &&
        words.every((word) => textOf(row, section.title).includes(word)));
      const matching = new Set(section.matching);
      for (const row of section.rows) row.hidden = !matching.has(row);
      section.listed = once.checked ? firstOfEachEdit(section.matching) : section.matching;
      section.limit = section.node.matches(".minor") && !isNarrowed ? 0 : rowsAtFirst;
      section.node.hidden = matching.size === 0;
      const count = section.node.querySelector(".count");
      count.textContent = (isFiltered ? matching.size + " of " : "") + section.rows.length;
      drawSection(section);
    }
    const matching = sections.flatMap((section) => section.matching);
    byId("nothing").hidden = matching.length > 0 || !isNarrowed; // the heading of a plan with no changes says so
    drawSharedEdits(matching);
    drawPlans(isFiltered);
    drawControls(isFiltered);
  }

  function drawSharedEdits(matching) {
    const needed = new Set(matching.flatMap(sharedEditsOf));
    for (const edit of sharedEdits.values()) edit.hidden = !needed.has(edit);
    for (const section of all(".shared")) section.hidden = !section.querySelector("[data-edit]:not([hidden])");
  }

  function drawPlans(isFiltered) {
    const chosen = all(".plan[data-plan]").find((plan) => plan.dataset.plan === form.elements.plan.value);
    for (const plan of all(".plan")) {
      plan.hidden = isFiltered && plan !== chosen && !plan.querySelector(".changes:not([hidden])");
    }
    document.title = chosen?.dataset.title ?? pageTitle;
  }

  function drawControls(isFiltered) {
    const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
    const matching = (some) => some.filter((row) => !row.hidden);
    const share = (some, noun) => (isFiltered ? matching(some).length + " of " : "") + counted(some.length, noun);
    const changes = rows.filter((row) => !isOutput(row)), outputs = rows.filter(isOutput);
    const status = [share(changes, "change")];
    if (once.checked) status.push("shown as " + counted(firstOfEachEdit(matching(changes)).length, "edit"));
    if (outputs.length > 0 && !editOf) status.push(share(outputs, "output"));
    byId("status").textContent = status.join(", ");
    byId("edit").hidden = !editOf;
    byId("edit").lastElementChild.textContent = editOf?.querySelector("code").textContent ?? "";
    byId("clear").hidden = !isFiltered;
    byId("unfold").textContent = unfolded ? "Fold all" : "Unfold all";
    for (const choice of all("[data-facet]")) {
      choice.setAttribute("aria-pressed", form.elements[choice.dataset.facet].value === choice.value);
    }
  }

  function update() {
    draw();
    save();
  }

  function clearFilters() {
    for (const field of [search, ...selects]) field.value = "";
    editOf = null;
  }

  // A tile or a bar promises a count, which the list of one edit would cut down.
  function choose(select, value) {
    select.value = value;
    editOf = null;
    update();
  }

  function listEdit(owner) {
    clearFilters();
    editOf = owner;
    once.checked = false;
    update();
    owner.scrollIntoView();
  }

  function reveal(row) {
    if (row.hidden) clearFilters();
    setOpen(row, true);
    draw();
    row.firstElementChild.focus();
    row.scrollIntoView();
  }

  // A row is coloured, and given its link and its block's source, when it is first unfolded.
  function prepare(row) {
    const pre = row.querySelector(".diff[data-marks]");
    if (!pre) return;
    paint(pre);
    const source = row.dataset.source && rowWith(row.dataset.source).querySelector(".source");
    if (source) row.lastElementChild.append(source.cloneNode(true));
    const tools = row.querySelector(".body > p"), alike = row.querySelector(".alike");
    if (alike) tools.append(button(`List the ${parseInt(alike.textContent)} with this edit`, () => listEdit(row)));
    const href = "#" + new URLSearchParams({ change: keyOf(row) });
    tools.append(Object.assign(element("a", "Link to this change", "link"), { href }));
  }

  function step(by) {
    const stops = all(".row.shown > summary, .more:not([hidden]) > button");
    const here = document.activeElement.closest(".row")?.firstElementChild ?? document.activeElement;
    const next = stops.indexOf(here) + by;
    if (next === -1) search.focus();
    else stops[Math.max(next, 0)]?.focus();
  }

  function onToggle({ target: row }) {
    if (!row.matches(".row")) return;
    if (row.open) prepare(row);
    if (row.open === isOpen(row) || !row.matches(".shown")) return;
    setOpen(row, row.open);
    save();
  }

  function onClick(event) {
    const choice = event.target.closest("[data-facet]"), link = event.target.closest(".finding a");
    if (choice) {
      const select = form.elements[choice.dataset.facet];
      choose(select, select.value === choice.value ? "" : choice.value);
      if (select.value && form.getBoundingClientRect().bottom > innerHeight * 0.75) byId("list").scrollIntoView();
    }
    // The link of a risk keeps what is unfolded, and Back returns to the risk.
    if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      ifAllowed(() => history.pushState(null, "", link.hash));
      reveal(rowWith(new URLSearchParams(link.hash.slice(1)).get("change")));
      save();
    }
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const keys = event.target === search ? { ArrowDown: () => step(1), Enter: () => step(1) }
      : event.target.matches("select") ? {}
      : { "/": () => { search.focus(); search.select(); }, j: () => step(1), k: () => step(-1) };
    const act = event.key === "Escape" ? () => { clearFilters(); update(); } : keys[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  for (const edit of all(".shared [data-edit]")) {
    sharedEdits.set(edit.dataset.edit, edit);
    paint(edit.lastElementChild);
    edit.querySelector("button").onclick = () => listEdit(edit);
  }
  form.oninput = ({ target }) => (target.matches("select") ? choose(target, target.value) : update());
  form.onsubmit = (event) => event.preventDefault();
  byId("clear").onclick = () => {
    clearFilters();
    update();
    search.focus();
  };
  byId("unfold").onclick = () => {
    unfolded = !unfolded;
    exceptions.clear();
    current = null;
    sections.forEach(drawSection);
    drawControls(!byId("clear").hidden);
    save();
  };
  document.addEventListener("toggle", onToggle, true);
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  addEventListener("hashchange", restore);
  addEventListener("beforeprint", () => rows.forEach((row) => (row.open = isOpen(row))));
  restore();
}

// A link made for an earlier report may name what this one lacks.
function tellMissing(missing) {
  const mostLetters = 200, notice = byId("stale");
  notice.hidden = missing.length === 0;
  notice.replaceChildren(...missing.flatMap(([noun, name]) =>
    [`This report has no ${noun} `, element("code", name.slice(0, mostLetters)), ", which the link names. "]));
}

function unfoldForPrint() {
  const folded = all(".list > .rest:not([open])");
  for (const rest of folded) rest.open = true;
  addEventListener("afterprint", () => folded.forEach((rest) => (rest.open = false)), { once: true });
}

// Set before the rows are parsed, so that the browser never lays out those that are not shown.
root.classList.add("js");
restoreTheme();
addEventListener("beforeprint", unfoldForPrint);
document.addEventListener("DOMContentLoaded", () => {
  const form = byId("filters"), change = new URLSearchParams(location.hash.slice(1)).get("change");
  byId("theme").onclick = switchTheme;
  if (form) startList(form);
  else if (change) tellMissing([["change", change]]);
});
