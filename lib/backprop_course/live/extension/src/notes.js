// The speaker's window: every slide's notes and code, with the current slide marked. It also prints.
import { currentSlide, hasTag, hidden, isTyped, slidesOf, slideType, source } from "./cells.js";

const OPEN_FOR = "backprop-course:notes"; // the notebook whose notes are open, kept across a reload

const notesOf = (slide) =>
  slide.map((cell) => (slideType(cell) === "notes" ? source(cell) : (hidden(cell).notes ?? ""))).join("\n\n");

/** Notes open with "**3 min**", or with "**3 min** (short: 2)" where the 50-minute version goes faster. */
function minutes(notes, short) {
  const [, full = 0, cut = full] = notes.match(/\*\*(\d+) min\*\*(?: \(short: (\d+)\))?/) ?? [];
  return Number(short ? cut : full);
}

/** Write the notes again, if they are open. A reload of the slides cuts them off until this is done. */
export async function updateNotes(lecture) {
  if (sessionStorage.getItem(OPEN_FOR) === lecture.panel.context.path) await openNotes(lecture);
}

export async function openNotes(lecture) {
  const popup = window.open("", "backprop-notes", "width=720,height=800");
  if (!popup) return lecture.say("The browser blocked the notes window. Allow pop-ups for this page.");
  sessionStorage.setItem(OPEN_FOR, lecture.panel.context.path);
  popup.onpagehide = () => sessionStorage.removeItem(OPEN_FOR);
  const page = popup.document;
  const firsts = slidesOf(lecture.notebook).map(([first]) => first);
  const element = (tag, properties) => Object.assign(page.createElement(tag), properties);
  const sections = new Map();
  let clock = 0;
  for (const slide of lecture.slides) {
    const [first] = slide;
    const notes = notesOf(slide);
    const code = slide.filter(isTyped).map((cell) => hidden(cell).answer ?? source(cell));
    const title = source(first).split("\n")[0].replace(/^#+ /, "") + (hasTag(first, "optional") ? " (optional)" : "");
    const heading = element("h2");
    heading.append(element("time", { textContent: `minute ${clock}` }), `${firsts.indexOf(first) + 1}. `);
    heading.append(element("button", { textContent: title, onclick: () => lecture.show(first) }));
    const section = element("section");
    section.append(heading, ...code.map((textContent) => element("pre", { textContent })));
    section.append(element("div", { innerHTML: await markdown(lecture, notes) }));
    sections.set(first, section);
    clock += minutes(notes, lecture.short);
  }
  page.head.replaceChildren(element("link", { rel: "stylesheet", href: new URL("notes.css", import.meta.url) }));
  page.title = `Speaker notes: ${clock} minutes`;
  page.body.replaceChildren(...sections.values());

  const follow = () => {
    const current = sections.get(currentSlide(lecture.notebook)[0]);
    if (!current) return;
    for (const section of sections.values()) section.classList.toggle("current", section === current);
    current.scrollIntoView();
  };
  page.head.querySelector("link").onload = popup.onresize = follow;
  lecture.notebook.activeCellChanged.connect(follow);
  // A clicker sends its keys to whichever window is in front.
  page.onkeydown = (event) => {
    const direction = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    lecture.step(direction);
  };
}

/** HTML from JupyterLab's own renderer, which sanitises it. */
async function markdown(lecture, text) {
  const { rendermime } = lecture.notebook;
  const renderer = rendermime.createRenderer("text/markdown");
  await renderer.renderModel(rendermime.createModel({ data: { "text/markdown": text }, trusted: false }));
  const html = renderer.node.innerHTML;
  renderer.dispose();
  return html;
}
