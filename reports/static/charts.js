// Saves a chart as SVG or PNG, and switches it between sites and domains. See reports/charts/canvas.py.
"use strict";

(() => {
  const PNG_SCALE = 2;

  function alone(view) {
    const [width, height] = view.dataset.size.split(" ");
    const chart = new XMLSerializer().serializeToString(view.querySelector(".chart"));
    const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
    return `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${chart}</svg>`;
  }

  async function picture(view) {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(alone(view))}`;
    await image.decode();
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [image.width * PNG_SCALE, image.height * PNG_SCALE];
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  function save(view, blob, extension) {
    const link = document.createElement("a");
    const words = view.dataset.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["chart"];
    link.download = `${words.join("-").slice(0, 80)}.${extension}`;
    link.href = URL.createObjectURL(blob);
    link.click();
  }

  function button(text, act) {
    return Object.assign(document.createElement("button"), { textContent: text, onclick: act });
  }

  function span(...parts) {
    const element = document.createElement("span");
    element.append(...parts);
    return element;
  }

  for (const figure of document.querySelectorAll("figure")) {
    const views = [...figure.querySelectorAll(".view")];
    for (const [place, view] of views.entries()) {
      const tools = view.querySelector(".tools");
      const svg = () => save(view, new Blob([alone(view)], { type: "image/svg+xml" }), "svg");
      if (!tools.firstElementChild) tools.append(span("Save as ", button("SVG", svg)));
      tools.firstElementChild.append(" · ", button("PNG", async () => save(view, await picture(view), "png")));
      if (views.length < 2) continue;
      const other = views[1 - place];
      const toggle = button(place ? "Count sites" : "Count domains", () => {
        [view.hidden, other.hidden] = [true, false];
        other.querySelector(".tools > button").focus();
      });
      tools.append(toggle);
    }
  }
})();
