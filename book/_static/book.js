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
