// The New Job page.

import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { Input } from "./inputs.js";
import { send } from "./send.js";

const SETTINGS = ["name", "language", "sort", "maps", "reduces"];
const WAITING = { test: "Testing…", submit: "Submitting…", save: "Saving…" };

const byId = (id) => document.getElementById(id);
const [form, result, status, refusal] = ["workbench", "result", "status", "refusal"].map(byId);
const setup = JSON.parse(byId("setup").textContent);
const draft = new Draft(setup.user);
const fields = Object.fromEntries(SETTINGS.map((name) => [name, form.elements[name]]));
const editors = [...form.querySelectorAll("[data-role]")].map((pane) => new Editor(pane, changed));
let inputs = [];
let loading = true;
let sending = false;
let unkept = false;

// The form's state, and its draft

function state() {
  return {
    ...Object.fromEntries(SETTINGS.map((name) => [name, fields[name].value])),
    ...Object.fromEntries(editors.map((editor) => [editor.role, editor.text])),
    inputs: inputs.map((input) => input.state),
  };
}

function load(saved) {
  loading = true;
  for (const name of SETTINGS) fields[name].value = saved[name] ?? "";
  fields.language.value ||= Object.keys(setup.languages)[0];
  for (const editor of editors) {
    editor.text = saved[editor.role];
    editor.mode = language().mode;
  }
  inputs = [];
  byId("inputs").replaceChildren();
  saved.inputs.forEach(addInput);
  byId("tasks").open = Boolean(saved.maps) || saved.reduces > 1;
  loading = false;
}

function changed() {
  if (!loading) unkept = !draft.save(state());
}

function language() {
  return setup.languages[fields.language.value];
}

function addInput(saved) {
  const input = new Input(saved, form.dataset.complete);
  inputs.push(input);
  byId("inputs").append(input.element);
  input.element.querySelector("[data-remove]").addEventListener("click", () => {
    inputs = inputs.filter((other) => other !== input);
    input.element.remove();
    byId("add-input").focus();
    changed();
  });
  return input;
}

function useStarters() {
  for (const editor of editors) editor.text = language()[editor.role];
  byId("starter-offer").hidden = true;
}

// Test, Submit and Save

async function act(action) {
  if (sending) return;
  sending = refusal.hidden = true;
  status.textContent = WAITING[action];
  try {
    const sentInputs = [...inputs];
    const sent = [];
    for (const input of sentInputs) sent.push(await input.content());
    const body = new URLSearchParams(new FormData(form));
    body.set("action", action);
    for (const pair of sent.flatMap(Object.entries)) body.append(...pair);
    // A new test takes the place of one that is still running.
    const kill = action === "test" && result.querySelector("[data-kill]")?.dataset.kill;
    if (kill) send(kill).catch(() => {});
    const answer = await send(form.dataset.send, body);
    sentInputs.forEach((input, number) => input.storedAt(answer.paths[number], sent[number]));
    changed();
    show(answer);
  } catch (error) {
    changed();
    refuse(error);
  } finally {
    sending = false;
  }
}

function show({ redirect, message, html }) {
  if (redirect) {
    draft.discard(); // the job keeps all of it
    unkept = false;
    location.assign(redirect);
  } else if (message) {
    status.textContent = message;
  } else {
    htmx.swap(result, html, { swapStyle: "innerHTML" });
    resultArrived();
  }
}

function resultArrived() {
  status.textContent = result.querySelector("[data-summary]")?.dataset.summary ?? "";
  const failure = result.querySelector(".failure");
  for (const editor of editors) {
    const line = failure?.dataset.program === editor.role && Number(failure.dataset.line);
    if (line) editor.mark(line, failure.querySelector(".message").textContent);
    else editor.unmark();
  }
}

function refuse(error) {
  status.textContent = "";
  refusal.textContent = error.message;
  refusal.hidden = false;
  if (error.status === 401) {
    const href = `${form.dataset.login}?${new URLSearchParams({ next: location.pathname + location.search })}`;
    refusal.append(" ", Object.assign(document.createElement("a"), { href, textContent: "Log in again" }));
    if (!unkept) refusal.append(". Your work will still be here.");
  }
}

async function uploadSource(editor, chooser) {
  const body = new FormData();
  body.append("files", chooser.files[0]);
  refusal.hidden = true;
  try {
    editor.text = (await send(form.dataset.source, body)).text;
  } catch (error) {
    refuse(error);
  }
  chooser.value = "";
}

// Wiring

const opening = { ...state(), inputs: setup.inputs };
const restored = draft.load();
load(restored ?? opening);
byId("restored").hidden = !restored;
if (!restored) resultArrived();
for (const editor of editors) editor.ace.session.getUndoManager().reset();

form.addEventListener("input", changed);
form.addEventListener("change", changed);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.submitter?.value ?? "test");
});
document.addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    act("test");
  },
  { capture: true },
);
result.addEventListener("htmx:afterSwap", (event) => event.target === result && resultArrived());
addEventListener("beforeunload", (event) => unkept && event.preventDefault());

byId("add-input").addEventListener("click", () => {
  addInput({ kind: "path" }).fields.path.focus();
  changed();
});
byId("restored").querySelector("button").addEventListener("click", () => {
  if (!confirm("Discard your draft?")) return;
  load(opening);
  draft.discard();
  byId("restored").hidden = true;
});
byId("starter-offer").querySelector("button").addEventListener("click", useStarters);
fields.language.addEventListener("change", () => {
  const starters = Object.values(setup.languages);
  const untouched = editors.every(({ role, text }) => !text.trim() || starters.some((each) => each[role] === text));
  for (const editor of editors) editor.mode = language().mode;
  if (untouched) useStarters();
  else byId("starter-offer").hidden = false;
});
for (const editor of editors) {
  const chooser = form.querySelector(`[data-role=${editor.role}] [type=file]`);
  chooser.addEventListener("change", () => chooser.files.length && uploadSource(editor, chooser));
}
