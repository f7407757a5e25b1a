// Shows the term that a link leads to. It may be in a folded list, or in a table that grew after the browser scrolled.
"use strict";

function reveal() {
  const target = location.hash.startsWith("#term-") ? document.getElementById(location.hash.slice(1)) : null;
  const folded = target?.closest("details");
  if (folded) folded.open = true;
  target?.scrollIntoView({ block: "center" });
}

addEventListener("hashchange", reveal);
const settling = new ResizeObserver(reveal);
settling.observe(document.querySelector("main"));
for (const reading of ["wheel", "pointerdown", "keydown"]) addEventListener(reading, () => settling.disconnect());
