// Wide tables and formulas scroll inside their own box. Let the keyboard reach those that do.
addEventListener("DOMContentLoaded", () => {
  const watcher = new ResizeObserver((changes) => {
    for (const { target: box } of changes) {
      if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  });
  const watch = () => {
    for (const box of document.querySelectorAll(".text_html, div.math, div.math mjx-container")) {
      watcher.observe(box);
    }
  };
  watch();
  addEventListener("load", () => window.MathJax?.startup?.promise.then(watch));
});

// From disk, browsers ignore a link's `download` and show a notebook as raw text, and a page may
// not fetch it either. A page may load a script, so each notebook has a twin that calls this.
function saveNotebook(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

addEventListener("click", (click) => {
  const link = click.target.closest(".notebook-download a");
  if (!link || location.protocol !== "file:") return;
  click.preventDefault();
  document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
});
