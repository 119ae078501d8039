// What the lecture's cells say of themselves. course/lecture.py writes the metadata that is read here.

export const slideType = (cell) => cell.model.getMetadata("slideshow")?.slide_type;
export const hasTag = (cell, tag) => cell.model.getMetadata("tags")?.includes(tag) ?? false;
export const hidden = (cell) => cell.model.getMetadata("lecture") ?? {};
export const source = (cell) => cell.model.sharedModel.getSource();
export const isCode = (cell) => cell.model.type === "code";
export const isTyped = (cell) => hasTag(cell, "typed");
export const isUntouched = (cell) => source(cell).trim() === hidden(cell).prompt;

/** The notebook's cells, as one list for each slide. */
export function slidesOf(notebook) {
  const slides = [];
  for (const cell of notebook.widgets) {
    if (slideType(cell) === "slide" || !slides.length) slides.push([]);
    slides.at(-1).push(cell);
  }
  return slides;
}

export const currentSlide = (notebook) => slidesOf(notebook).find((slide) => slide.includes(notebook.activeCell)) ?? [];

/** The cells of the current slide that the room can see: all that come before the next fragment. */
export function revealed(notebook) {
  const slide = currentSlide(notebook);
  const here = slide.indexOf(notebook.activeCell);
  const next = slide.findIndex((cell, i) => i > here && slideType(cell) === "fragment");
  return slide.slice(0, next < 0 ? undefined : next).filter((cell) => !["skip", "notes"].includes(slideType(cell)));
}

export function checkOf(cell) {
  const cells = cell.parent.widgets;
  const next = cells[cells.indexOf(cell) + 1];
  return next && hasTag(next, "check") ? next : null;
}

/** The only way that a cell's text is ever replaced. What the lecturer wrote there is kept first. */
export function replace(cell, text) {
  const { prompt, answer, attempts = [] } = hidden(cell);
  const written = source(cell);
  const kept = !["", prompt, answer].includes(written.trim());
  if (kept && !attempts.includes(written)) {
    cell.model.setMetadata("lecture", { ...hidden(cell), attempts: [...attempts, written] });
  }
  cell.model.sharedModel.setSource(text);
  cell.model.clearExecution();
  return kept;
}

/** The kept attempt before the one on show, going round from the oldest to the newest. */
export function earlierAttempt(cell) {
  const { attempts = [] } = hidden(cell);
  return attempts.at(Math.max(attempts.indexOf(source(cell)), 0) - 1);
}
