// The New Job page: what its form opens on, and what Test, Submit and Save do.

import { Drafts } from "./draft.js";
import { JobForm } from "./form.js";
import { send } from "./send.js";

const WAITING = { test: "Testing…", submit: "Submitting…", save: "Saving…", check: "Checking…", "hand-in": "Handing in…" };
const RESULT_IN_VIEW_PX = 200;

const byId = (id) => document.getElementById(id);
const [element, result, status, refusal, menu] = ["workbench", "result", "status", "refusal", "drafts"].map(byId);
const setup = JSON.parse(byId("setup").textContent);
const drafts = new Drafts(setup.user);
const form = new JobForm(element, setup, changed);
let sending = false;
let unkept = false;

// Drafts

function open() {
  const query = new URLSearchParams(location.search);
  if (drafts.current) return form.load(drafts.current.state);
  const latest = !setup.asked && drafts.all()[0];
  form.load(latest ? latest.state : setup.given);
  if (query.has("add-step")) form.addStep();
  if (!latest) return;
  drafts.use(query.has("input") ? undefined : latest);
  if (query.has("input")) {
    const { current, steps, ...job } = form.state;
    form.load({ ...job, steps: [{ ...steps[0], inputs: setup.given.steps[0].inputs }, ...steps.slice(1)] });
  }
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
  menu.value = "";
  replaceWork(draft?.state ?? setup.wordCount, draft);
}

// What was there stays as a draft.
function replaceWork(state, draft) {
  drafts.use(draft);
  form.load(state);
  byId("example")?.remove();
  changed();
  listDrafts();
}

// Test, Submit and Save, and an assignment's Check and Hand In

async function act(action, url = element.dataset.send) {
  if (sending) return;
  sending = refusal.hidden = true;
  status.textContent = WAITING[action];
  try {
    const inputs = form.steps.map((step) => [...step.inputs]);
    const job = form.state;
    for (const [number, step] of job.steps.entries()) {
      step.inputs = [];
      for (const input of inputs[number]) step.inputs.push(await input.content());
    }
    const body = new URLSearchParams({ action, job: JSON.stringify(job) });
    // A new test takes the place of one that is still running.
    const kill = action === "test" && result.querySelector("[data-kill]")?.dataset.kill;
    if (kill) send(kill).catch(() => {});
    const answer = await send(url, body);
    if (answer.paths) inputs.forEach((own, step) => own.forEach((input, n) => input.storedAt(answer.paths[step][n], job.steps[step].inputs[n])));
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
  const step = form.names.indexOf(failure?.dataset.step);
  if (step >= 0 && step !== form.current) form.show(step);
  const blamed = program === "combiner" && form.step.values.combine_with_reducer ? "reducer" : program;
  for (const editor of form.view.editors) {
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

function whenChosen(chooser, url, use) {
  chooser.addEventListener("change", async () => {
    if (!chooser.files.length) return;
    const body = new FormData();
    for (const file of chooser.files) body.append("files", file);
    refusal.hidden = true;
    await send(url, body).then(use, refuse);
    chooser.value = "";
  });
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
  act(event.submitter?.value ?? "test", event.submitter?.dataset.send);
});
for (const editor of form.view.editors) {
  whenChosen(element.querySelector(`[data-role=${editor.role}] [type=file]`), element.dataset.source, ({ text }) => (editor.text = text));
}
whenChosen(byId("import"), element.dataset.import, (state) => replaceWork(state));
menu.addEventListener("focus", listDrafts);
menu.addEventListener("change", switchDraft);
result.addEventListener("htmx:afterSwap", (event) => event.target.matches("#result, #verdict:not([hx-get])") && resultArrived());
document.addEventListener("keydown", testOnControlEnter, { capture: true });
addEventListener("beforeunload", (event) => unkept && event.preventDefault());
