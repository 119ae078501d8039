// The keyboard while presenting. JupyterLab's one-letter shortcuts cut, merge and convert cells, so code
// typed with the cursor outside the editor would wreck the slides. Here they never get to see a key.
import { isCode, isUntouched } from "./cells.js";

const CLICKER = { PageDown: 1, PageUp: -1 };
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** Act on a key, before JupyterLab does. */
export function onKey(lecture, event) {
  const { key, target } = event;
  if (target !== document.body && !lecture.panel.node.contains(target)) return; // a dialogue, or the palette
  const take = (action) => {
    event.preventDefault();
    event.stopPropagation();
    Promise.resolve(action()).catch(console.warn);
  };
  const accelerator = event.ctrlKey || event.metaKey;
  const cell = lecture.notebook.activeCell;

  if (key in CLICKER) return take(() => lecture.step(CLICKER[key]));
  if (key === "Enter" && (event.shiftKey || event.altKey || accelerator)) {
    return take(() => (isCode(cell) ? lecture.run(cell) : lecture.step(1)));
  }
  if (target.closest(".cm-editor")) {
    if (leavesEditor(cell.editor, key) || (accelerator && event.code === "Minus")) event.stopPropagation();
    return;
  }
  const savesOrOpensPalette = accelerator && ["s", "C"].includes(key);
  if (event.altKey || savesOrOpensPalette) return;
  if (target.closest("[role=slider]") && (key in ARROWS || key === "Home" || key === "End")) return;

  event.stopPropagation(); // the browser still gets the key, so menus, buttons, zoom and full screen work
  if (accelerator || target.closest("input, select, textarea")) return;
  if (key in ARROWS) return take(() => lecture.step(ARROWS[key], event.shiftKey ? ["slide"] : undefined));
  if (target.closest("button, summary")) return;
  if (key === " ") return take(() => lecture.step(event.shiftKey ? -1 : 1));
  if (!lecture.typed) return;
  if (key === "Enter") return take(() => lecture.edit());
  if (/^\p{L}$/u.test(key) && isUntouched(lecture.typed)) lecture.edit(); // and the letter lands in the editor
}

/** A click on empty space would go to the nearest editor, and so reveal a cell before its time. */
export function onMouse(lecture, event) {
  if (!lecture.notebook.node.contains(event.target) || event.target.closest(".jp-Cell")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Whether JupyterLab would take this key to the cell above or below. */
function leavesEditor(editor, key) {
  if (document.querySelector(".jp-Completer:not(.lm-mod-hidden)")) return false;
  const { line } = editor.getCursorPosition();
  return (key === "ArrowUp" && line === 0) || (key === "ArrowDown" && line === editor.lineCount - 1);
}
