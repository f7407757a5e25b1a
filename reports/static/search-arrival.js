// A link to a term may lead into a folded list, which not every browser opens by itself.
"use strict";

function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  const folded = target?.closest("details:not([open])");
  if (!folded) return;
  folded.open = true;
  target.scrollIntoView();
}

addEventListener("hashchange", reveal);
reveal();
