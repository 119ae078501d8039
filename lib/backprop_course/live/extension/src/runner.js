// Runs the lecture's cells, one request at a time, and knows which of them this kernel has run.
import { checkOf, hasTag, hidden, isCode, isTyped, isUntouched, replace, revealed, source } from "./cells.js";

const TRIAL_MS = 5000; // typed code that runs for longer during a catch-up is taken to be stuck

export class Runner {
  #queue = Promise.resolve();
  #ran = new Map(); // cell → the text that this kernel ran for it

  constructor(panel) {
    this.notebook = panel.content;
    this.session = panel.sessionContext;
    this.session.kernelChanged.connect(() => this.#ran.clear());
    this.session.statusChanged.connect((_, status) => status.endsWith("restarting") && this.#ran.clear());
  }

  /** Run whatever is in view and out of date, but not a cell that is still being typed. */
  refresh() {
    return this.#inTurn(() => this.#refresh());
  }

  /** Run this cell, whether or not it has changed. Gives true if it raised nothing. */
  run(cell) {
    return this.#inTurn(() => this.#run(cell));
  }

  /** Stop typed code that is still running, since it may never end. */
  async interrupt() {
    const running = this.notebook.widgets.some((cell) => isTyped(cell) && cell.hasClass("bp-running"));
    if (running) await this.session.session.kernel.interrupt();
  }

  /** Leave every typed cell above the active one run and right. Gives the cells whose code had to give way. */
  catchUp() {
    const above = this.notebook.widgets.slice(0, this.notebook.activeCellIndex).filter(isTyped);
    return this.#inTurn(async () => {
      const replaced = [];
      for (const cell of above) {
        const { answer = source(cell) } = hidden(cell);
        if (source(cell) !== answer) {
          if (!isUntouched(cell) && (await this.#passes(cell))) continue;
          if (replace(cell, answer)) replaced.push(cell);
        }
        await this.#run(cell);
      }
      await this.#refresh();
      return replaced;
    });
  }

  #inTurn(task) {
    const result = this.#queue.then(async () => {
      await this.session.ready;
      for (const cell of this.notebook.widgets) {
        if (hasTag(cell, "setup") && !this.#isFresh(cell)) await this.#run(cell);
      }
      return task();
    });
    this.#queue = result.catch(() => {}); // a restart cancels one request, not those after it
    return result;
  }

  #isFresh(cell) {
    return this.#ran.get(cell) === source(cell);
  }

  async #refresh() {
    const shown = revealed(this.notebook).filter(isCode);
    for (const cell of shown) {
      const beingTyped = isTyped(cell) && !shown.includes(checkOf(cell));
      if (beingTyped || this.#isFresh(cell)) continue;
      // After an error, the check would judge an earlier definition, not the code on show.
      if (!(await this.#run(cell)) && isTyped(cell)) return;
    }
  }

  async #run(cell) {
    if (isTyped(cell)) {
      // Any check or figure may depend on it.
      for (const other of this.#ran.keys()) if (!isTyped(other) && !hasTag(other, "setup")) this.#ran.delete(other);
      checkOf(cell)?.model.clearExecution();
    }
    const text = source(cell);
    this.#ran.delete(cell);
    cell.addClass("bp-running");
    const reply = await cell.constructor.execute(cell, this.session).finally(() => cell.removeClass("bp-running"));
    const ok = reply?.content.status === "ok";
    if (ok || hasTag(cell, "check")) this.#ran.set(cell, text); // a check that fails has done its job
    cell.toggleClass("bp-failed", !ok);
    return ok;
  }

  /** Whether the lecturer's own code runs, and passes its check, in good time. */
  async #passes(cell) {
    const timer = setTimeout(() => this.session.session.kernel.interrupt(), TRIAL_MS);
    try {
      return (await this.#run(cell)) && (await this.#run(checkOf(cell)));
    } finally {
      clearTimeout(timer);
    }
  }
}
