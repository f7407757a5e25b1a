// Search as you type, over the SEARCH_INDEX that reports/directory/search.py writes.
"use strict";

const SHOWN = 30;

// How much each kind of match is worth. Among equals, the vocabulary on more sites comes first.
const WORTH = {
  uri: 100, prefix: 90, name: 85, site: 85, qualifiedTerm: 80, underUri: 70, nameWord: 60, wildPrefix: 55,
  term: 50, nameStart: 42, prefixStart: 36, siteStart: 34, description: 30, termPart: 20, about: 15, uriPart: 10,
};
// Taken off a loose match on a vocabulary that no site has, so that a term in real use outranks its name.
const UNUSED = 12;

const lower = (text) => text.toLowerCase();
const wordsOf = (text) => lower(text).match(/[\p{L}\p{N}]+/gu) ?? [];
const folded = (uri) => lower(uri).replace(/^https?:\/\/(www\.)?|^www\./, "").replace(/(?<![/#])[/#]+$/, "");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const vocabularies = SEARCH_INDEX.vocabularies.map((entry) => ({
  entry,
  keys: entry.uris.map(folded),
  prefixes: entry.prefixes.map(lower),
  // The name of an uncatalogued namespace is its URI, whose words say little.
  nameWords: entry.name === entry.uris[0] ? [] : wordsOf(entry.name),
  descriptionWords: wordsOf(entry.description),
  aboutWords: wordsOf(entry.about),
  terms: entry.terms.map(([term, sites]) => ({ key: lower(term), term, sites })),
}));
const tail = SEARCH_INDEX.tail.map(([uri, sites, page]) => ({ key: folded(uri), uri, sites, page }));
const sites = SEARCH_INDEX.sites.map(([site, group, page]) => ({ key: folded(site), site, group, page }));

// People paste a whole declaration, or a URI with its quotes or brackets.
function parsed(typed) {
  const exact = (typed.match(/=\s*["']([^"']+)/)?.[1] ?? typed).trim().replace(/^["'<{“]|["'>}”]$/g, "");
  const text = lower(exact).replace(/^([\w-]+):$/, "$1");
  return { exact, text, key: folded(exact), words: wordsOf(text) };
}

// The best single match of the whole query, as [worth, term].
function wholeMatch({ entry, keys, prefixes, terms }, { exact, text, key }) {
  const prefix = lower(entry.prefix);
  const [before, after] = text.split(":");
  if (entry.uris.includes(exact)) return [WORTH.uri + 1];
  if (keys.includes(key)) return [WORTH.uri];
  if (prefix === text) return [WORTH.prefix];
  if (lower(entry.name) === text) return [WORTH.name];
  if (after && before && (before === prefix || prefixes.includes(before))) {
    const term = terms.find((term) => term.key.startsWith(after));
    return [before === prefix ? WORTH.qualifiedTerm : WORTH.wildPrefix, term];
  }
  // The URI of a term starts with that of its vocabulary; the longest such vocabulary is meant.
  const stem = keys.find((stem) => key.startsWith(`${stem}/`) || key.startsWith(`${stem}#`));
  if (stem) return [WORTH.underUri + Math.min(stem.length / 100, 1)];
  return prefixes.includes(text) ? [WORTH.wildPrefix] : [0];
}

function wordMatch({ entry, keys, nameWords, descriptionWords, aboutWords, terms }, word) {
  const starts = (other) => other.startsWith(word);
  if (nameWords.includes(word)) return [WORTH.nameWord];
  const term = terms.find(({ key }) => key === word);
  if (term) return [WORTH.term, term];
  if (nameWords.some(starts)) return [WORTH.nameStart];
  if (starts(lower(entry.prefix))) return [WORTH.prefixStart];
  if (descriptionWords.some(starts)) return [WORTH.description];
  const part = terms.find(({ key }) => (word.length > 2 ? key.includes(word) : starts(key)));
  if (part) return [WORTH.termPart, part];
  if (aboutWords.some(starts)) return [WORTH.about];
  return keys.some((key) => key.includes(word)) ? [WORTH.uriPart] : [0];
}

// Every word must match somewhere; the query is worth their mean. A URI is matched in one piece.
function looseMatch(vocabulary, { text, key, words }) {
  if (/^\S*[/:]\S*$/.test(text)) return [vocabulary.keys.some((uri) => uri.includes(key)) ? WORTH.uriPart : 0];
  const term = words.length > 1 && vocabulary.terms.find((term) => term.key === text);
  if (term) return [WORTH.term, term];
  const matches = words.map((word) => wordMatch(vocabulary, word));
  if (!words.length || matches.some(([worth]) => !worth)) return [0];
  const mean = matches.reduce((sum, [worth]) => sum + worth, 0) / words.length;
  return [vocabulary.entry.sites ? mean : Math.max(mean - UNUSED, 1), matches.find(([, term]) => term)?.[1]];
}

function* vocabularyResults(query) {
  for (const vocabulary of vocabularies) {
    const { entry } = vocabulary;
    const [whole, loose] = [wholeMatch(vocabulary, query), looseMatch(vocabulary, query)];
    const [worth, term] = whole[0] >= loose[0] ? whole : loose;
    if (!worth) continue;
    const notes = [entry.prefix, entry.sites ? counted(entry.sites, "site") : "on no measured site"];
    yield {
      worth,
      sites: term?.sites ?? entry.sites,
      title: entry.name,
      page: entry.page + (term ? "#terms" : ""),
      note: notes.filter(Boolean).join(" · "),
      uri: entry.name === entry.uris[0] ? "" : entry.uris[0],
      text: term ? `Its term “${term.term}” is on ${counted(term.sites, "site")}.` : entry.description,
    };
  }
}

function* tailResults(query) {
  for (const { key, uri, sites, page } of tail) {
    if (!key.includes(query.key)) continue;
    const worth = uri === query.exact ? WORTH.uri + 1 : key === query.key ? WORTH.uri - 1 : 0.5;
    // A text fragment scrolls to the row, where the browser knows them.
    const row = `#tail:~:text=${encodeURIComponent(uri).replaceAll("-", "%2D")}`;
    yield { worth, sites, title: uri, page: page + row, note: `${counted(sites, "site")} · in the long tail` };
  }
}

function siteWorth({ key, group }, query) {
  if (key === query.key) return WORTH.site;
  if (query.key.startsWith(`${key}/`)) return WORTH.underUri;
  if (key.startsWith(query.key)) return WORTH.siteStart;
  return key.includes(query.key) || lower(group) === query.text ? WORTH.about : 0;
}

function* siteResults(query) {
  for (const entry of sites) {
    const worth = siteWorth(entry, query);
    const note = entry.group ? `site · ${entry.group}` : "site";
    if (worth) yield { worth, sites: 0, title: entry.site, page: entry.page, note };
  }
}

function search(typed) {
  const query = parsed(typed);
  if (!query.key) return [];
  const results = [...vocabularyResults(query), ...tailResults(query), ...siteResults(query)];
  return results.sort((a, b) => b.worth - a.worth || b.sites - a.sites);
}

// Everything from the index is set as text, never as markup.
function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function item({ title, page, note, uri, text }) {
  const row = element("li", {}, element("a", { href: page }, title), " ", element("span", { className: "note" }, note));
  if (text) row.append(element("span", { className: "aside" }, text));
  if (uri) row.append(element("span", { className: "aside uri" }, uri));
  return row;
}

const form = document.querySelector("form.search");
const input = form.elements.q;
const list = document.getElementById("results");

function show() {
  const results = search(input.value);
  list.replaceChildren(...results.slice(0, SHOWN).map(item));
  const more = results.length > SHOWN ? `, of which the first ${SHOWN} are shown` : "";
  const summary = results.length ? `${counted(results.length, "result")}${more}.` : "Nothing matches.";
  document.getElementById("found").textContent = input.value.trim() ? summary : "";
}

function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [input, ...list.querySelectorAll("a")];
  const next = step && stops[stops.indexOf(event.target) + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

input.addEventListener("input", show);
// The address keeps the query, for the Back button and for sharing.
input.addEventListener("change", () => history.replaceState(null, "", `?q=${encodeURIComponent(input.value)}`));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  list.querySelector("a")?.click();
});
for (const part of [input, list]) part.addEventListener("keydown", moveFocus);
input.value ||= new URLSearchParams(location.search).get("q") ?? "";
input.focus();
show();
