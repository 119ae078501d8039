// Adds the lecturer's commands, keys and styles to JupyterLab. They act only while a lecture notebook is in front.
import { hidden } from "./cells.js";
import { onKey, onMouse } from "./keys.js";
import { isLecture, isPresenting, Lecture } from "./lecture.js";
import { openNotes, updateNotes } from "./notes.js";

const hasPrompt = (lecture) => Boolean(lecture.typed && hidden(lecture.typed).prompt);

const commandsFor = (app) => ({
  present: { label: "Start or Stop the Slides", keys: "Alt P", act: () => app.commands.execute("deck:toggle") },
  notes: { label: "Open the Speaker Notes", keys: "Alt S", act: openNotes },
  fill: { label: "Fill In This Cell", keys: "Alt F", act: (lecture) => lecture.fill(), when: hasPrompt },
  "catch-up": { label: "Catch Up to Here", keys: "Alt C", act: (lecture) => lecture.catchUp() },
  restart: { label: "Restart the Kernel and Catch Up", keys: "Alt R", act: (lecture) => lecture.restart() },
  "bring-back": {
    label: "Bring Back What I Typed",
    keys: "Alt Z",
    act: (lecture) => lecture.bringBack(),
    when: hasPrompt,
  },
  short: {
    label: "50-Minute Version",
    act(lecture) {
      lecture.short = !lecture.short;
      lecture.say(`This is now the ${lecture.short ? 50 : 80}-minute version.`);
      return updateNotes(lecture);
    },
    toggled: (lecture) => lecture.short,
  },
  afresh: { label: "Back to the Prompts", act: (lecture) => lecture.startAfresh() },
});

function activate(app) {
  const lectures = new WeakMap();
  const current = () => lectures.get(app.shell.currentWidget);
  const say = (message) => app.commands.execute("apputils:notify", { message, options: { autoClose: 4000 } });

  async function onFrontChanged() {
    const panel = app.shell.currentWidget;
    await panel?.context?.ready;
    await new Promise(requestAnimationFrame); // JupyterLab takes a frame to lay out the cells that it has loaded
    if (isLecture(panel) && !lectures.has(panel)) {
      lectures.set(panel, new Lecture(panel, say));
      updateNotes(lectures.get(panel));
    }
    document.body.classList.toggle("bp-lecture", Boolean(current()));
    current()?.refresh();
  }
  app.shell.currentChanged.connect(onFrontChanged);
  new MutationObserver(async () => {
    await onFrontChanged();
    if (!isPresenting()) current()?.notebook.activeCell.node.scrollIntoView({ block: "center" });
  }).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
  for (const [type, handle] of Object.entries({ keydown: onKey, mousedown: onMouse })) {
    window.addEventListener(type, (event) => current() && isPresenting() && handle(current(), event), true);
  }

  for (const [name, { label, keys, act, when = () => true, toggled }] of Object.entries(commandsFor(app))) {
    const command = `backprop-course:${name}`;
    app.commands.addCommand(command, {
      label,
      isToggled: () => Boolean(current() && toggled?.(current())),
      async execute() {
        if (!current() || !when(current())) return say("There is no cell to type here.");
        try {
          await act(current());
        } catch (error) {
          say(`${label} did not finish: ${error.message}`);
        }
      },
    });
    if (keys) app.commands.addKeyBinding({ command, keys: [keys], selector: "body.bp-lecture" });
    app.contextMenu.addItem({ command, selector: "body.bp-lecture .jp-NotebookPanel", rank: -1 });
  }
  const href = new URL("slides.css", import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
}

export default { id: "backprop-course:lecture", description: "Presents the lecture.", autoStart: true, activate };
