// Shows the term that a link leads to. It may be in a folded list, or in a table that grew after the browser scrolled.
"use strict";

function reveal() {
  const target = document.querySelector("[id^=term-]:target");
  const folded = target?.closest("details");
  if (folded) folded.open = true;
  target?.scrollIntoView({ block: "center" });
}

addEventListener("hashchange", reveal);
addEventListener("load", () => requestAnimationFrame(() => requestAnimationFrame(reveal)));
