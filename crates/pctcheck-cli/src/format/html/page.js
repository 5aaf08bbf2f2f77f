"use strict";
/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
const forms = Array.from(document.forms);
const fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ (all("form [name]"));
/** @param {string} name */
const field = (name) => fields.find((it) => it.name === name);

/** Shows the findings of a card that pass the filters. Returns whether the card does.
 * @param {HTMLElement} card @param {{ language: string, level: string, words: string[] }} filters */
function filterCard(card, { language, level, words }) {
  const names = all(".about, .version, .call", card).map((it) => it.textContent);
  const about = [...names, card.dataset.language, card.dataset.aliases].join(" ");
  /** @param {string | null} text */
  const says = (text) => words.every((word) => `${about} ${text}`.toLowerCase().includes(word));
  /** @param {string | undefined} own */
  const hasLevel = (own) => [own, "", own !== "ok" && "any"].includes(level);
  const findings = all("article", card);
  for (const finding of findings) finding.hidden = !(says(finding.textContent) && hasLevel(finding.dataset.level));
  const itself = says("") && hasLevel(card.dataset.state);
  return [card.dataset.language, ""].includes(language) && (itself || findings.some((it) => !it.hidden));
}

/** Keeps every trip that a shown function is part of, so its partners keep their names.
 * @param {HTMLTableElement} table @param {boolean} filtering */
function filterTrips(table, filtering) {
  const [head, ...rows] = table.rows;
  /** @param {HTMLElement} cell */
  const matches = (cell) => !filtering || all("[data-of]", cell).some((link) => !link.hidden);
  const columns = Array.from(head.cells, (cell, at) => at > 0 && matches(cell));
  const decoders = rows.map((row) => matches(row.cells[0]));
  for (const [place, row] of [head, ...rows].entries()) {
    row.hidden = place > 0 && !decoders[place - 1] && !columns.includes(true);
    for (const [at, cell] of Array.from(row.cells).entries()) {
      cell.hidden = at > 0 && !columns[at] && !decoders.includes(true);
      const isAsked = columns[at] || decoders[place - 1];
      cell.classList.toggle("beside", !isAsked && at + place > 0);
      if (!isAsked) for (const link of all("[data-of]", cell)) link.hidden = false;
    }
  }
  for (const fold of all(".beside details", table)) fold.toggleAttribute("open", false);
  table.classList.toggle("empty", !columns.includes(true) && !decoders.includes(true));
}

function filter() {
  const [language, level, text] = ["language", "level", "text"].map((name) => field(name)?.value ?? "");
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const filtering = Boolean(language || level || words.length);
  const shown = new Set();
  for (const card of all(".card")) {
    card.hidden = !filterCard(card, { language, level, words });
    if (!card.hidden) shown.add(all(".body", card)[0].id);
  }
  for (const link of all("[data-of]")) link.hidden = !shown.has(link.dataset.of);
  for (const row of all("[data-group]")) {
    const links = all("[data-of]", row);
    row.hidden = links.length > 0 && links.every((link) => link.hidden);
  }
  for (const more of all(".names details")) more.toggleAttribute("open", filtering);
  for (const table of all(".trips")) filterTrips(/** @type {HTMLTableElement} */ (table), filtering);
  for (const section of all("section:has([data-of], .card):not(#interoperability)")) {
    section.hidden = filtering && all("[data-of], .card", section).every((it) => it.hidden);
  }
  all("#nothing")[0].hidden = !filtering || shown.size > 0;
  for (const count of all("#shown")) count.textContent = filtering ? `${shown.size} shown` : "";
}

// Says in a sentence what the table has for the chosen encoder and decoder.
function showTrip() {
  const [output] = all("#trip");
  const [column, row] = ["encoder", "decoder"].map(
    (name) => /** @type {HTMLSelectElement | undefined} */ (field(name))?.selectedOptions[0]?.dataset.place,
  );
  output?.replaceChildren();
  if (column === undefined || row === undefined) return;
  const cell = all("td", all(".trips tbody tr")[Number(row)])[Number(column)];
  const [outcome] = cell.classList;
  const [value, encoded, decoded] = Array.from(cell.cloneNode(true).childNodes).filter((it) => it.nodeType === 1);
  output.className = outcome;
  if (outcome === "survives") output.append("✓ Yes: every value that was sent came back.");
  else if (outcome === "unknown") output.append("? Not known: one of them crashed or hung, or takes none of the values.");
  else if (decoded) output.append("✕ No: ", value, " is encoded as ", encoded, " and comes back as ", decoded, ".");
  else output.append("✕ No: the encoder answers ", value, " with ", encoded, ".");
}

function update() {
  filter();
  showTrip();
  const address = new URL(location.href);
  address.search = String(new URLSearchParams(fields.filter((it) => it.value).map((it) => [it.name, it.value])));
  history.replaceState(null, "", address);
}

// Opens what the address points at, even if a filter hides it.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target?.closest(".card")) return;
  if (target.closest("[hidden]")) {
    forms[0].reset();
    update();
  }
  for (const fold of all("details")) {
    if (fold !== target && fold.contains(target)) fold.toggleAttribute("open", true);
  }
  target.scrollIntoView();
}

/** @param {HTMLElement} block */
function addCopyButton(block) {
  const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(block);
    try {
      await navigator.clipboard.writeText(block.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that came over plain HTTP has no clipboard.
      button.textContent = "Selected";
    }
  });
  block.before(button);
}

for (const select of all("#pair select")) {
  select.append(...all("[data-place]", select).sort((a, b) => a.textContent.localeCompare(b.textContent)));
}
for (const it of fields) it.value = new URLSearchParams(location.search).get(it.name) ?? "";
for (const form of forms) {
  form.hidden = false;
  form.addEventListener("input", update);
  form.addEventListener("reset", () => setTimeout(update));
  form.addEventListener("submit", (event) => event.preventDefault());
}
all(".copy").forEach(addCopyButton);
addEventListener("hashchange", reveal);
// A browser restores the fields when the reader comes back to the page.
addEventListener("pageshow", filter, { once: true });
addEventListener("pageshow", showTrip, { once: true });
addEventListener("pageshow", reveal, { once: true });
