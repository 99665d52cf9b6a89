// @ts-check
"use strict";

/** @typedef {{ element: HTMLElement, text: string, values: Record<string, string[]> }} Note */
/** @typedef {{ facet: string, value: string, box: HTMLInputElement, label: HTMLElement, count: HTMLElement }} Choice */

const FACETS = { kind: "Kind", sig: "SIG", area: "Area", release: "Release" };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {ParentNode} parent @param {string} selector */
const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

const search = /** @type {HTMLInputElement} */ (byId("search"));
const lists = all(document, ".notes");
const sections = all(document, "main section");
/** @type {Note[]} */
const notes = all(document, ".note").map((element) => ({
  element,
  text: (element.textContent ?? "").toLowerCase(),
  values: Object.fromEntries(Object.keys(FACETS).map((facet) => [facet, element.dataset[facet]?.split(",") ?? []])),
}));
const choices = Object.entries(FACETS).flatMap(([facet, title]) => addFacet(facet, title));

/** @param {string} facet @param {string} title @returns {Choice[]} */
function addFacet(facet, title) {
  const values = [...new Set(notes.flatMap((note) => note.values[facet]))];
  if (!values.length) return [];
  values.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const group = byId("facets").appendChild(document.createElement("details"));
  group.open = matchMedia("(min-width: 50rem)").matches && values.length <= 30;
  group.appendChild(document.createElement("summary")).textContent = title;
  return (facet === "release" ? values.reverse() : values).map((value) => {
    const label = group.appendChild(document.createElement("label"));
    const box = label.appendChild(Object.assign(document.createElement("input"), { type: "checkbox", name: facet, value }));
    label.appendChild(document.createElement("span")).textContent = value;
    return { facet, value, box, label, count: label.appendChild(document.createElement("small")) };
  });
}

/** Shows the matching notes. A choice counts the notes that the other facets and the search let through. */
function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const facets = Object.keys(FACETS);
  const wanted = facets.map((facet) => choices.filter((c) => c.facet === facet && c.box.checked).map((c) => c.value));
  /** @type {Map<string, number>} */
  const counts = new Map();
  let shown = 0;
  let urgentHidden = 0;
  for (const note of notes) {
    const found = words.every((word) => note.text.includes(word));
    const failed = facets.filter((facet, i) => wanted[i].length && !wanted[i].some((v) => note.values[facet].includes(v)));
    const hidden = !found || failed.length > 0;
    if (note.element.hidden !== hidden) note.element.hidden = hidden;
    if (!hidden) shown++;
    else if (note.element.classList.contains("urgent")) urgentHidden++;
    if (!found || failed.length > 1) continue;
    for (const facet of failed.length ? failed : facets) {
      for (const value of note.values[facet]) counts.set(`${facet} ${value}`, (counts.get(`${facet} ${value}`) ?? 0) + 1);
    }
  }
  for (const choice of choices) {
    const count = counts.get(`${choice.facet} ${choice.value}`) ?? 0;
    choice.count.textContent = String(count);
    choice.label.classList.toggle("empty", count === 0);
  }
  for (const list of lists) {
    const count = all(list, ".note:not([hidden])").length;
    list.hidden = count === 0;
    list.style.setProperty("--notes", String(count));
  }
  for (const section of sections) section.hidden = !section.querySelector(".note:not([hidden])");
  byId("count").textContent = `${shown} of ${notes.length} notes${urgentHidden ? `; ${urgentHidden} urgent hidden` : ""}`;
}

function save() {
  const state = new URLSearchParams(choices.filter((c) => c.box.checked).map((c) => [c.facet, c.value]));
  if (search.value) state.set("q", search.value);
  const theme = document.documentElement.dataset.theme;
  if (theme) state.set("theme", theme);
  history.replaceState(null, "", `#${state}`);
  filter();
}

function load() {
  const state = new URLSearchParams(location.hash.slice(1));
  search.value = state.get("q") ?? "";
  const theme = state.get("theme");
  if (theme) document.documentElement.dataset.theme = theme;
  for (const choice of choices) {
    choice.box.checked = state.getAll(choice.facet).includes(choice.value);
    if (choice.box.checked) choice.label.closest("details")?.setAttribute("open", "");
  }
  filter();
}

search.addEventListener("input", save);
byId("facets").addEventListener("change", save);
byId("clear").addEventListener("click", () => {
  search.value = "";
  for (const choice of choices) choice.box.checked = false;
  save();
});
byId("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  save();
});
// Following the skip link would replace the state in the URL.
document.querySelector(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  byId("notes").focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener("hashchange", load);

byId("controls").hidden = false;
byId("facets").hidden = choices.length === 0;
load();
