"use strict";
/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const cards = all(".card");

/** Shows the findings of a card that pass the filters. Returns whether the card does.
 * @param {HTMLElement} card @param {{ language: string, level: string, words: string[] }} filters */
function filterCard(card, { language, level, words }) {
  const about = `${all(".about", card)[0].textContent} ${card.dataset.language}`;
  /** @param {string | null} text */
  const says = (text) => words.every((word) => `${about} ${text}`.toLowerCase().includes(word));
  const findings = all("article", card);
  for (const finding of findings) {
    finding.hidden = !(says(finding.textContent) && [finding.dataset.level, ""].includes(level));
  }
  const itself = says("") && [card.dataset.state, ""].includes(level);
  return [card.dataset.language, ""].includes(language) && (itself || findings.some((it) => !it.hidden));
}

function filter() {
  const { language, level, text } = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const filtering = Boolean(language || level || words.length);
  const shown = new Set();
  for (const card of cards) {
    card.hidden = !filterCard(card, { language, level, words });
    if (!card.hidden) shown.add(all(".body", card)[0].id);
  }
  for (const link of all("[data-of]")) link.hidden = !shown.has(link.dataset.of) && !link.closest("thead");
  for (const row of all("[data-group]")) {
    const links = all("[data-of]", row);
    row.hidden = links.length > 0 && links.every((link) => link.hidden);
  }
  for (const more of all("tbody .names details, .fold")) {
    more.hidden = all("[data-of], .card", more).every((it) => it.hidden);
    more.toggleAttribute("open", filtering);
  }
  document.body.classList.toggle("filtering", filtering);
  all("#shown")[0].textContent = filtering ? `${shown.size} shown` : "";
}

// Opens what the address points at, even if a filter hides it.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target?.closest(".card")) return;
  if (target.closest("[hidden]")) {
    form.reset();
    filter();
  }
  for (const fold of all("details")) {
    if (fold !== target && fold.contains(target)) fold.toggleAttribute("open", true);
  }
  target.scrollIntoView();
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", reveal);
// A browser restores the fields when the reader comes back to the page.
addEventListener("pageshow", filter, { once: true });
addEventListener("pageshow", reveal, { once: true });
