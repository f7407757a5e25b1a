// A link to a change whose sites are on a later page of the list goes on to that page.
"use strict";

{
  const later = document.getElementById(location.hash.slice(1))?.closest(".later > li");
  if (later) location.replace(later.querySelector("a").href);
}
