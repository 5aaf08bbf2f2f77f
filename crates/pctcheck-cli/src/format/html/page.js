"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const form = document.getElementById("filters");
const cards = all(".card");

// Shows the findings of a card that pass the filters. Returns whether the card does.
function filterCard(card, { language, level, words }) {
  const about = `${card.querySelector(".about").textContent} ${card.dataset.language}`;
  const says = (text) => words.every((word) => `${about} ${text}`.toLowerCase().includes(word));
  const findings = all("article", card);
  for (const finding of findings) {
    finding.hidden = !(says(finding.textContent) && [finding.dataset.level, ""].includes(level));
  }
  const itself = says("") && [card.dataset.state, ""].includes(level);
  return [card.dataset.language, ""].includes(language) && (itself || findings.some((it) => !it.hidden));
}

function filter() {
  const { language, level, text } = Object.fromEntries(new FormData(form));
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const filtering = Boolean(language || level || words.length);
  const shown = new Set();
  for (const card of cards) {
    card.hidden = !filterCard(card, { language, level, words });
    if (!card.hidden) shown.add(card.querySelector(".body").id);
  }
  for (const link of all("[data-of]")) link.hidden = !shown.has(link.dataset.of) && !link.closest("thead");
  for (const row of all("[data-group]")) {
    const links = all("[data-of]", row);
    row.hidden = links.length > 0 && links.every((link) => link.hidden);
  }
  for (const more of all("tbody .names details, .fold")) {
    more.hidden = all("[data-of], .card", more).every((it) => it.hidden);
    more.open = filtering;
  }
  document.body.classList.toggle("filtering", filtering);
  document.getElementById("shown").value = filtering ? `${shown.size} shown` : "";
}

// Opens what the address points at, even if a filter hides it.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target?.closest(".card")) return;
  if (target.closest("[hidden]")) {
    form.reset();
    filter();
  }
  for (let fold = target; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  target.scrollIntoView();
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", reveal);
// A browser restores the fields when the reader comes back to the page.
addEventListener("pageshow", filter, { once: true });
addEventListener("pageshow", reveal, { once: true });
