// Two things that ipywidgets leaves undone for keyboard users. The widgets work without this script.
if (!window.bpKeyboard) {
  window.bpKeyboard = true;

  // JupyterLab would take a menu's keys as its own shortcuts: ↓ would leave the cell, and the x of "XOR" would cut it.
  window.addEventListener("keydown", event => {
    const plain = !(event.ctrlKey || event.metaKey || event.altKey) && /^(.|Arrow.*)$/.test(event.key);
    if (plain && event.target.matches?.(".bp-widget select")) event.stopPropagation();
  }, true);

  // A slider's label is not tied to its handle, so a screen reader would not name it.
  window.addEventListener("focus", ({target}) => {
    if (target.matches?.(".bp-widget .noUi-handle"))
      target.setAttribute("aria-label", target.closest(".widget-hslider").querySelector("label").textContent);
  }, true);
}
