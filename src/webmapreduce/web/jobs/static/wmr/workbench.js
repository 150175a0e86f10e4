// The New Job page: what its form opens on, and what Test, Submit and Save do.

import { Drafts } from "./draft.js";
import { JobForm } from "./form.js";
import { send } from "./send.js";

const WAITING = { test: "Testing…", submit: "Submitting…", save: "Saving…" };
const RESULT_IN_VIEW_PX = 200;

const byId = (id) => document.getElementById(id);
const [element, result, status, refusal, menu] = ["workbench", "result", "status", "refusal", "drafts"].map(byId);
const setup = JSON.parse(byId("setup").textContent);
const drafts = new Drafts(setup.user);
const form = new JobForm(element, setup.languages, changed);
let sending = false;
let unkept = false;

// Drafts

function open() {
  const query = new URLSearchParams(location.search);
  const given = { ...form.state, inputs: setup.inputs };
  if (drafts.current) return form.load(drafts.current.state);
  const latest = !query.has("job") && !query.has("configuration") && drafts.all()[0];
  if (!latest) return form.load(given);
  drafts.use(query.has("input") ? undefined : latest);
  form.load(query.has("input") ? { ...latest.state, inputs: given.inputs } : latest.state);
  status.textContent = "This is your latest work.";
}

function changed() {
  unkept = !drafts.save(form.state);
  if (!sending) status.textContent = "";
}

function listDrafts() {
  const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const others = drafts.all().filter((draft) => draft.id !== drafts.current?.id);
  const label = ({ state, time }) => `${state.name.slice(0, 40) || "Untitled job"} · ${when(time)}`;
  menu.querySelector("optgroup").replaceChildren(...others.map((draft) => new Option(label(draft), draft.id)));
}

function switchDraft() {
  const draft = drafts.all().find((each) => each.id === menu.value);
  if (!draft && menu.value !== "afresh") return;
  drafts.use(draft);
  form.load(draft?.state ?? setup.wordCount);
  menu.value = "";
  changed();
  listDrafts();
}

// Test, Submit and Save

async function act(action) {
  if (sending) return;
  sending = refusal.hidden = true;
  status.textContent = WAITING[action];
  try {
    const inputs = [...form.inputs];
    const sent = [];
    for (const input of inputs) sent.push(await input.content());
    const body = new URLSearchParams(new FormData(element));
    body.set("action", action);
    for (const pair of sent.flatMap(Object.entries)) body.append(...pair);
    // A new test takes the place of one that is still running.
    const kill = action === "test" && result.querySelector("[data-kill]")?.dataset.kill;
    if (kill) send(kill).catch(() => {});
    const answer = await send(element.dataset.send, body);
    inputs.forEach((input, number) => input.storedAt(answer.paths[number], sent[number]));
    changed();
    show(answer);
  } catch (error) {
    changed();
    refuse(error);
  } finally {
    sending = false;
  }
}

function show({ redirect, message = "", html }) {
  status.textContent = message;
  if (redirect) {
    unkept = false; // the job keeps all of it
    location.assign(redirect);
  } else if (html) {
    htmx.swap(result, html, { swapStyle: "innerHTML" });
    resultArrived();
    scrollBy(0, Math.max(0, result.getBoundingClientRect().top + RESULT_IN_VIEW_PX - innerHeight));
  }
}

function resultArrived() {
  status.textContent = result.querySelector("[data-summary]")?.dataset.summary ?? status.textContent;
  const failure = result.querySelector(".failure");
  const program = failure?.dataset.program;
  const blamed = program === "combiner" && form.reuse.checked ? "reducer" : program;
  for (const editor of form.editors) {
    const line = blamed === editor.role && Number(failure.dataset.line);
    if (line) editor.mark(line, failure.querySelector(".message").textContent);
    else editor.unmark();
  }
}

function refuse(error) {
  status.textContent = "";
  refusal.textContent = error.message;
  refusal.hidden = false;
  if (error.status === 401) {
    const link = Object.assign(document.createElement("a"), { href: element.dataset.login, textContent: "Log in again" });
    refusal.append(" ", link, unkept ? "" : ". Your work will still be here.");
  }
  refusal.scrollIntoView({ block: "nearest" });
}

async function uploadSource(editor, chooser) {
  const body = new FormData();
  body.append("files", chooser.files[0]);
  refusal.hidden = true;
  try {
    editor.text = (await send(element.dataset.source, body)).text;
  } catch (error) {
    refuse(error);
  }
  chooser.value = "";
}

function testOnControlEnter(event) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.stopPropagation();
  act("test");
}

open();
listDrafts();
resultArrived();

element.addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.submitter?.value ?? "test");
});
for (const editor of form.editors) {
  const chooser = element.querySelector(`[data-role=${editor.role}] [type=file]`);
  chooser.addEventListener("change", () => chooser.files.length && uploadSource(editor, chooser));
}
menu.addEventListener("focus", listDrafts);
menu.addEventListener("change", switchDraft);
result.addEventListener("htmx:afterSwap", (event) => event.target === result && resultArrived());
document.addEventListener("keydown", testOnControlEnter, { capture: true });
addEventListener("beforeunload", (event) => unkept && event.preventDefault());
