// One open lecture notebook, and all that a lecturer can ask of it.
import * as cells from "./cells.js";
import { Runner } from "./runner.js";

const SAVE_AFTER_MS = 1000;

export const isLecture = (widget) => Boolean(widget?.model?.getMetadata?.("backprop_course")?.lecture);
export const isPresenting = () => document.body.dataset.jpDeckMode === "presenting";

export class Lecture {
  constructor(panel, say) {
    this.panel = panel;
    this.notebook = panel.content;
    this.runner = new Runner(panel);
    this.say = say;
    // By default JupyterLab puts off drawing the cells far from the scroll position, which leaves slides blank.
    this.notebook.notebookConfig = { ...this.notebook.notebookConfig, windowingMode: "none" };
    this.#keepPlace();
    this.notebook.activeCellChanged.connect(() => this.refresh());
    this.#saveWhileTyping();
  }

  /** The typed cell of the current slide, if it has one. */
  get typed() {
    return cells.currentSlide(this.notebook).find(cells.isTyped);
  }

  /** Whether this is the 50-minute version, which passes over the slides tagged `optional`. */
  get short() {
    return Boolean(this.panel.model.getMetadata("backprop_course").short);
  }

  set short(short) {
    this.panel.model.setMetadata("backprop_course", { ...this.panel.model.getMetadata("backprop_course"), short });
  }

  get slides() {
    return cells.slidesOf(this.notebook).filter(([first]) => !(this.short && cells.hasTag(first, "optional")));
  }

  refresh() {
    if (!isPresenting()) return;
    this.runner.refresh().catch(console.warn);
    // A playground that trained on out of sight would slow down every slide after it.
    const slide = cells.currentSlide(this.notebook);
    for (const { node } of this.notebook.widgets.filter((cell) => !slide.includes(cell))) {
      node.querySelector(".bp-control-play:has(.fa-pause)")?.click();
    }
  }

  show(cell) {
    this.notebook.mode = "command";
    this.notebook.activeCellIndex = this.notebook.widgets.indexOf(cell);
    this.notebook.deselectAll();
    cell.node.focus({ preventScroll: true });
  }

  /** Go on (1) or back (−1) to the next cell of one of these slide types. */
  step(direction, types = ["slide", "fragment"]) {
    const { widgets, activeCellIndex } = this.notebook;
    const stops = this.slides.flat().filter((cell) => types.includes(cells.slideType(cell)));
    const here = widgets.findLastIndex((cell, i) => i <= activeCellIndex && types.includes(cells.slideType(cell)));
    const onward = stops.filter((cell) => (widgets.indexOf(cell) - here) * direction > 0);
    if (onward.length) this.show(onward.at(direction > 0 ? 0 : -1));
  }

  /** Put the cursor in the typed cell. In an untouched one, the first key goes where the code belongs. */
  edit() {
    const cell = this.typed;
    this.show(cell);
    if (cells.isUntouched(cell)) {
      const { prompt } = cells.hidden(cell);
      const text = prompt.endsWith("...") ? prompt : `${prompt}\n`;
      cell.model.sharedModel.setSource(text);
      const [start, end] = [text.search(/(\.\.\.)?$/), text.length].map((at) => cell.editor.getPositionAt(at));
      cell.editor.setSelection({ start, end });
    }
    this.notebook.mode = "edit";
    cell.editor.focus();
  }

  /** Run a cell and, if it raised nothing, reveal and run its check. Gives true if all went well. */
  async run(cell) {
    const [ok, check] = [await this.runner.run(cell), cells.checkOf(cell)];
    if (!ok || !check || !cells.currentSlide(this.notebook).includes(cell)) return ok;
    const passed = this.runner.run(check);
    this.show(check);
    return passed;
  }

  async fill() {
    const cell = this.typed;
    if (cells.replace(cell, cells.hidden(cell).answer)) this.say("Filled in. Alt+Z brings back what you typed.");
    await this.runner.interrupt();
    if (!(await this.run(cell))) this.say("This needs an earlier cell that is missing or wrong. Alt+C catches up.");
  }

  bringBack() {
    const attempt = cells.earlierAttempt(this.typed);
    if (attempt === undefined) return this.say("Nothing that you typed here has been replaced.");
    cells.replace(this.typed, attempt);
    this.show(this.typed);
  }

  async catchUp() {
    await this.runner.interrupt();
    const replaced = (await this.runner.catchUp()).map((cell) => cell.model.id).join(", ");
    this.say(replaced ? `Caught up. Replaced: ${replaced}. There, Alt+Z brings back what you typed.` : "Caught up.");
  }

  async restart() {
    await this.panel.sessionContext.restartKernel();
    await this.catchUp();
  }

  /** Back to the prompts and the first slide, as after a rehearsal. */
  async startAfresh() {
    for (const cell of this.notebook.widgets.filter(cells.isCode)) {
      if (cells.hidden(cell).prompt) cells.replace(cell, cells.hidden(cell).prompt);
      cell.model.clearExecution();
    }
    await this.panel.sessionContext.restartKernel();
    this.show(this.notebook.widgets[0]);
    this.say("Back to the prompts. On each slide, Alt+Z brings back what you typed.");
  }

  // A reload would go back to the first slide. A new tab, as on the next day, still does.
  #keepPlace() {
    const key = `backprop-course:place:${this.panel.context.path}`;
    this.notebook.activeCellIndex = Number(sessionStorage.getItem(key));
    this.notebook.activeCellChanged.connect(() => sessionStorage.setItem(key, this.notebook.activeCellIndex));
  }

  // JupyterLab's own autosave comes every two minutes, which is a whole cell's worth of typing.
  #saveWhileTyping() {
    let timer;
    let saving = Promise.resolve();
    const save = () => (saving = saving.then(() => this.panel.context.save()).catch(console.warn));
    for (const cell of this.notebook.widgets.filter((cell) => cells.hidden(cell).prompt)) {
      cell.model.sharedModel.changed.connect((_, change) => {
        if (!change.sourceChange) return;
        clearTimeout(timer);
        timer = setTimeout(save, SAVE_AFTER_MS);
      });
    }
  }
}
