"use strict";
// Set before the rows are parsed, so that the browser never lays out those that are not shown.
document.documentElement.classList.add("js");

document.addEventListener("DOMContentLoaded", () => {
  const rowsAtFirst = 100, rowsAtATime = 1000, findingsAtFirst = 5, manyRows = 300;
  const byId = (id) => document.getElementById(id);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];

  function element(tag, text, className = "") {
    return Object.assign(document.createElement(tag), { textContent: text, className });
  }

  function button(text, onclick) {
    return Object.assign(element("button", text), { type: "button", onclick });
  }

  byId("theme").onclick = () => {
    const root = document.documentElement;
    const theme = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.dataset.theme = theme === "dark" ? "light" : "dark";
  };

  // The text before a value, the old value, and the new one.
  const twoSides = /^(\s*~ (?:(?:"(?:[^"\\]|\\.)*"|\S+) += )?)("(?:[^"\\]|\\.)*"|[^\s"]+) -> (.*)$/;

  function paintLine(text, mark) {
    const line = element("span", "", mark === "." ? "" : mark);
    const sides = "uf".includes(mark) && twoSides.exec(text);
    if (!sides) line.append(text);
    else if (sides[3] === "(known after apply)") line.append(sides[1], sides[2], " -> ", element("em", sides[3]));
    else {
      const [, now, rest] = /^("(?:[^"\\]|\\.)*"|\([a-z ]+\)|[^\s,]*)(.*)$/.exec(sides[3]);
      line.append(sides[1], element("del", sides[2]), " -> ", element("ins", now), rest);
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
  all(".outputs .diff").forEach(paint);

  const findings = all("#findings .finding"), moreFindings = byId("more-findings");
  if (findings.length > findingsAtFirst + 1) {
    findings.slice(findingsAtFirst).forEach((finding) => (finding.hidden = true));
    Object.assign(moreFindings, { hidden: false, textContent: `Show all ${findings.length} findings` });
    moreFindings.onclick = () => {
      findings.forEach((finding) => (finding.hidden = false));
      moreFindings.hidden = true;
      findings[findingsAtFirst].firstElementChild.focus();
    };
  }

  const form = byId("filters");
  if (!form) return;
  const search = byId("search"), once = byId("once"), selects = all("select", form);
  const sections = all(".changes").map((node) => ({
    node, rows: all(".row", node), matching: [], limit: rowsAtFirst,
    more: node.querySelector(".list").appendChild(element("div", "", "more")),
  }));
  const total = sections.reduce((sum, section) => sum + section.rows.length, 0);
  let onlyEdit = "", unfolded = false;

  const texts = new Map();
  function textOf(node) {
    if (!texts.has(node)) {
      const parts = node.matches(".row") ? all("summary > :not(.alike), .diff", node) : [node];
      texts.set(node, parts.map((part) => part.textContent).join("\n").toLowerCase());
    }
    return texts.get(node);
  }

  function drawSection(section) {
    const shown = new Set(section.matching.slice(0, section.limit));
    for (const row of section.rows) row.classList.toggle("shown", shown.has(row));
    if (unfolded) shown.forEach((row) => (row.open = true));
    const left = section.matching.length - shown.size;
    section.more.hidden = left === 0;
    section.more.replaceChildren(button(left > rowsAtATime ? `Show ${rowsAtATime} more of ${left}` : `Show the other ${left}`, () => {
      section.limit += rowsAtATime;
      drawSection(section);
      section.matching[shown.size].firstElementChild.focus();
    }));
    section.node.hidden = shown.size === 0;
  }

  function applyFilters() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = selects.filter((select) => select.value).map((select) => [select.name, select.value]);
    if (onlyEdit) chosen.push(["edit", onlyEdit]);
    const hasWords = (node) => words.every((word) => textOf(node).includes(word));
    const filtered = words.length + chosen.length > 0, edits = new Set();
    let count = 0;
    for (const section of sections) {
      const matching = section.rows.filter((row) => chosen.every(([name, value]) => row.dataset[name] === value) && hasWords(row));
      count += matching.length;
      section.node.querySelector(".count").textContent = (filtered ? matching.length + " of " : "") + section.rows.length;
      section.matching = once.checked ? matching.filter((row) => !edits.has(row.dataset.edit) && edits.add(row.dataset.edit)) : matching;
      section.limit = rowsAtFirst;
      drawSection(section);
    }
    for (const outputs of all(".outputs")) outputs.hidden = chosen.length > 0 || !hasWords(outputs);
    for (const plan of all(".plan")) plan.hidden = filtered && !plan.querySelector(":scope > section:not([hidden])");
    for (const action of all(".actions button")) action.setAttribute("aria-pressed", form.elements.action.value === action.dataset.action);
    for (const bar of all(".bar")) bar.setAttribute("aria-pressed", form.elements[bar.dataset.facet].value === bar.value);
    const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
    byId("status").textContent = (filtered ? count + " of " : "") + counted(total, "change") + (once.checked ? ", shown as " + counted(edits.size, "edit") : "");
    byId("clear").hidden = !filtered;
    byId("nothing").hidden = count > 0;
  }

  function clearFilters() {
    for (const field of [search, ...selects]) field.value = "";
    onlyEdit = "";
    applyFilters();
  }

  function toggleChoice(select, value) {
    select.value = select.value === value ? "" : value;
    applyFilters();
  }

  // A row is coloured, and given its block's source, when it is first unfolded.
  function prepare(row) {
    const pre = row.querySelector(".diff[data-marks]");
    if (!pre) return;
    paint(pre);
    if (row.dataset.source) row.lastElementChild.append(byId(row.dataset.source).querySelector(".source").cloneNode(true));
    const alike = row.querySelector(".alike");
    if (!alike) return;
    row.querySelector(".body > p").append(button(`List the ${parseInt(alike.textContent)} with this edit`, () => {
      once.checked = false;
      clearFilters();
      onlyEdit = row.dataset.edit;
      applyFilters();
      reveal(row);
    }));
  }

  function reveal(row) {
    const section = sections.find((section) => section.node.contains(row));
    if (!section.matching.includes(row)) {
      once.checked = false;
      clearFilters();
    }
    section.limit = Math.max(section.limit, section.matching.indexOf(row) + 1);
    drawSection(section);
    row.open = true;
    row.firstElementChild.focus();
    row.scrollIntoView();
  }

  function follow(hash) {
    const row = byId(hash.slice(1));
    if (row?.matches(".row")) reveal(row);
  }

  function step(by) {
    const stops = all(".row.shown > summary, .more:not([hidden]) > button");
    const here = document.activeElement.closest(".row")?.firstElementChild ?? document.activeElement;
    const next = stops.indexOf(here) + by;
    if (next === -1) search.focus();
    else stops[Math.max(next, 0)]?.focus();
  }

  form.oninput = applyFilters;
  form.onsubmit = (event) => event.preventDefault();
  byId("clear").onclick = () => { clearFilters(); search.focus(); };
  byId("unfold").onclick = ({ target }) => {
    unfolded = !unfolded;
    target.textContent = unfolded ? "Fold all" : "Unfold all";
    for (const row of all(unfolded ? ".row.shown" : ".row[open]")) row.open = unfolded;
  };
  document.addEventListener("toggle", ({ target }) => target.open && target.matches(".row") && prepare(target), true);
  document.addEventListener("click", ({ target }) => {
    const action = target.closest(".actions button"), bar = target.closest(".bar"), link = target.closest("a");
    if (action) toggleChoice(form.elements.action, action.dataset.action);
    if (bar) toggleChoice(form.elements[bar.dataset.facet], bar.value);
    if (link?.hash === location.hash) follow(link.hash);
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const keys = event.target === search ? { ArrowDown: () => step(1), Enter: () => step(1) }
      : event.target.matches("select") ? {}
      : { "/": () => { search.focus(); search.select(); }, j: () => step(1), k: () => step(-1) };
    const act = event.key === "Escape" ? clearFilters : keys[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  });
  addEventListener("hashchange", () => follow(location.hash));

  once.checked = total > manyRows && !once.parentElement.hidden;
  applyFilters();
  follow(location.hash);
});
