// Finds and ranks the results of a search, over the SEARCH_INDEX that reports/directory/search.py writes.
"use strict";

// How much each kind of match is worth. Among equals, what is on more sites comes first.
const WORTH = {
  uri: 100, name: 94, family: 92, prefix: 90, site: 85, qualifiedTerm: 84, underUri: 82,
  // These are loose: what is rare keeps only a part of their worth, and what no site has follows all that is in use.
  nameWord: 70, wildPrefix: 65, term: 60, nameStart: 55, prefixStart: 50, description: 45, about: 36, termPart: 32, uriPart: 28,
  siteWord: 48, siteStart: 30, sitePart: 16.5,
};
const KEPT = { rare: 0.6, unused: 0.23, mendedWord: 0.5, mendedUri: 0.9 };
const FILLERS = new Set("a an and for in of on or the to with namespace namespaces vocabulary vocabularies".split(" "));

const once = (make) => {
  let made;
  return () => (made ??= make());
};
// `e-book` is also `ebook`.
const stemmed = (text) => [...wordsOf(text), ...(text.match(/\S+-\S+/g) ?? []).map(squashed)].map((word) => ({ word, stem: stem(word) }));

const entries = SEARCH_INDEX.entries.map((entry) => {
  const { name, uris = [], prefix = "", prefixes = [], description = "", about = "", terms = [] } = entry;
  // The name of an uncatalogued namespace is its URI, whose words say little.
  const title = name === uris[0] ? "" : name;
  return {
    entry,
    uris,
    keys: uris.map(folded),
    name: squashed(title),
    unversioned: squashed(title.replace(/ [\d.]+$/, "")),
    prefix: plain(prefix),
    prefixes: prefixes.map(plain),
    nameWords: stemmed(title),
    descriptionWords: stemmed(description),
    aboutWords: stemmed(about),
    terms: terms.map(([term, sites, anchor]) => ({ key: squashed(term), term, sites, anchor })),
  };
});
const mostSites = entries.reduce((most, { entry }) => Math.max(most, entry.sites), 2);
const tail = SEARCH_INDEX.tail.map(([uri, sites, page]) => ({ key: folded(uri), uri, sites, page }));
const sites = SEARCH_INDEX.sites.map(([site, page, title, group, readable]) => ({
  site, page, title, group, readable,
  keys: [site, readable].filter(Boolean).map(folded),
  words: ` ${wordsOf(`${readable || site} ${title} ${group}`).join(" ")} `,
}));

// What a slip is mended to, the likelier first.
const entryWords = once(() => new Set([
  ...entries.flatMap(({ name, prefix, nameWords }) => [prefix, ...nameWords.map(({ word }) => word), name]),
  ...entries.flatMap(({ terms }) => terms.map(({ key }) => key)),
  ...entries.flatMap((it) => [...it.descriptionWords, ...it.aboutWords].map(({ word }) => word)),
]));
const siteWords = once(() => new Set(sites.flatMap(({ words }) => words.split(" "))));

// People paste a whole declaration, or a URI with its quotes or brackets.
function parsed(typed) {
  const exact = (typed.match(/^[^?]*?=\s*["'“]([^"'”]+)/)?.[1] ?? typed).trim().replace(/^xmlns:/, "").replace(/^["'<{“]|["'>}”]$/g, "");
  const text = plain(exact).replace(/^([\w-]+):$/, "$1");
  const all = wordsOf(text);
  const words = all.some((word) => !FILLERS.has(word)) ? all.filter((word) => !FILLERS.has(word)) : all;
  return { exact, text, key: folded(exact), words, joined: all.join(""), isUri: /^\S*[/:]\S*$/.test(text) };
}

function termNamed(terms, text) {
  const key = squashed(text);
  return terms.find(({ term }) => term === text) ?? terms.find((it) => it.key === key) ?? terms.find((it) => key && it.key.startsWith(key));
}

// A match of the whole query that leaves no doubt, as [worth, term].
function exactMatch({ entry, uris, keys, name, unversioned, prefix, prefixes, terms }, { exact, text, key, joined, isUri }) {
  if (uris.includes(exact)) return [WORTH.uri + 1];
  if (keys.includes(key)) return [WORTH.uri];
  if (name && name === joined && !isUri) return [{ vocabulary: WORTH.name, family: WORTH.family }[entry.kind] ?? WORTH.site];
  if (prefix === text || (unversioned && unversioned === joined && !isUri)) return [WORTH.prefix];
  const [, before, after] = exact.match(/^([^:/]+):([^/]+)$/) ?? exact.match(/^([a-z]+)[._]([\w.]+)$/i) ?? [];
  const term = before && termNamed(terms, after);
  if (before && (isUri || term) && [prefix, unversioned, ...prefixes].includes(plain(before))) {
    const usual = prefixes.includes(plain(before)) && plain(before) !== prefix ? WORTH.wildPrefix : WORTH.qualifiedTerm;
    return [usual + (term ? 1 : 0), term];
  }
  // The URI of a term starts with that of its vocabulary; the longest such vocabulary is meant.
  const start = keys.find((start) => key.startsWith(`${start}/`) || key.startsWith(`${start}#`));
  return start ? [WORTH.underUri + Math.min(start.length / 100, 1), termNamed(terms, exact.split(/[/#]/).pop())] : [0];
}

function wordMatch({ keys, name, prefix, prefixes, nameWords, descriptionWords, aboutWords, terms }, word) {
  const root = stem(word);
  const isForm = (other) => other.stem === root;
  const starts = (other) => isForm(other) || other.word.startsWith(word);
  if (prefix === word || nameWords.some(isForm)) return [WORTH.nameWord];
  if (prefixes.includes(word)) return [WORTH.wildPrefix];
  const term = terms.find(({ key }) => key === word);
  if (term) return [WORTH.term, term];
  if (nameWords.some(starts) || name.startsWith(word)) return [WORTH.nameStart];
  if (prefix.startsWith(word)) return [WORTH.prefixStart];
  if (descriptionWords.some(starts)) return [WORTH.description];
  if (aboutWords.some(starts)) return [WORTH.about];
  const part = terms.find(({ key }) => key.startsWith(root) || (word.length > 4 && key.includes(word)));
  if (part) return [WORTH.termPart, part];
  return [word.length > 2 && keys.some((key) => key.includes(word)) ? WORTH.uriPart : 0];
}

// Every word must match somewhere, and the query is worth their mean; or else they match run together.
function looseMatch(candidate, { key, words, joined, isUri }) {
  if (isUri) return [candidate.keys.some((uri) => uri.includes(key)) ? WORTH.uriPart : 0];
  if (!words.length) return [0];
  const matches = words.map((word) => wordMatch(candidate, word));
  const mean = matches.every(([worth]) => worth) ? matches.reduce((sum, [worth]) => sum + worth, 0) / words.length : 0;
  const together = words.length > 1 ? wordMatch(candidate, joined) : [0];
  return together[0] > mean ? together : [mean, matches.find(([, term]) => term)?.[1]];
}

function* entryResults(query) {
  for (const candidate of entries) {
    const { entry } = candidate;
    let [worth, term] = exactMatch(candidate, query);
    if (!worth) {
      [worth, term] = looseMatch(candidate, query);
      worth *= entry.sites ? KEPT.rare + ((1 - KEPT.rare) * Math.log(entry.sites)) / Math.log(mostSites) : KEPT.unused;
    }
    if (worth) yield { ...entry, worth, term, rank: term?.sites ?? entry.sites };
  }
}

function* tailResults({ exact, key: typed }) {
  for (const { key, uri, sites, page } of tail) {
    if (!key.includes(typed)) continue;
    const worth = uri === exact ? WORTH.uri + 1 : key === typed ? WORTH.uri - 1 : 0.5;
    yield { kind: "tail", worth, name: uri, page, sites, rank: sites };
  }
}

function* siteResults({ key: typed, words, joined, isUri }) {
  const whole = words.map((word) => ` ${word} `);
  const started = words.map((word) => ` ${stem(word).replace(/(?<=.{3})i$/, "")}`);
  const worthOf = ({ keys, words: known }) => {
    if (keys.includes(typed)) return WORTH.site;
    if (keys.some((key) => typed.startsWith(key) && /^[/:?]/.test(typed.slice(key.length)))) return WORTH.underUri;
    if (!isUri && words.length) {
      if (whole.every((word) => known.includes(word)) || known.includes(` ${joined} `)) return WORTH.siteWord;
      if (started.every((word) => known.includes(word))) return WORTH.siteStart;
    }
    return keys.some((key) => key.includes(typed) || (!isUri && words.length > 1 && key.includes(joined))) ? WORTH.sitePart : 0;
  };
  for (const site of sites) {
    const worth = worthOf(site);
    // A match in the host says more than one in the title.
    if (worth) yield { ...site, kind: "site", name: site.site, worth, rank: site.keys.some((key) => key.includes(joined)) ? 0.5 : 0 };
  }
}

function mendedWords(text, known) {
  const isKnown = (word) => known.has(word) || [...known].some((other) => other.startsWith(word) || stem(other) === stem(word));
  return text.replace(/[\p{L}\p{N}]+/gu, (word) => (FILLERS.has(word) || isKnown(word) ? word : (nearest(word, known) ?? word)));
}

// What the query would find without its slips.
function* mendedResults(query, found) {
  const lessened = (results, kept, mended) => [...results].map((it) => ({ ...it, worth: it.worth * kept, mended }));
  const uri = query.isUri && nearest(query.key, entries.flatMap(({ keys }) => keys));
  if (uri) yield* lessened(entryResults({ ...query, key: uri }), KEPT.mendedUri, uri).filter(({ worth }) => worth >= WORTH.uri * KEPT.mendedUri);
  if (query.text.includes("/")) return;
  const text = mendedWords(query.text, entryWords());
  if (text !== query.text) yield* lessened(entryResults(parsed(text)), KEPT.mendedWord, text);
  if (found.length) return;
  for (const typed of new Set([query.text, query.joined])) {
    const mended = mendedWords(typed, siteWords());
    if (mended !== typed) yield* lessened(siteResults(parsed(mended)), KEPT.mendedWord, mended);
  }
}

function search(typed) {
  const query = parsed(typed.slice(0, 2000));
  if (!query.key) return [];
  const found = [...entryResults(query), ...tailResults(query), ...siteResults(query)];
  const results = [...found, ...mendedResults(query, found)].sort((a, b) => b.worth - a.worth || b.rank - a.rank);
  const seen = new Set();
  return results.filter(({ kind, page }) => kind === "tail" || (!seen.has(page) && seen.add(page)));
}
