// One of a job's inputs: an earlier step's output, a public dataset, a path, an upload or typed text.

import { Picker } from "./picker.js";

const template = document.getElementById("input-template");
let made = 0;

export class Input {
  constructor(state, completeUrl) {
    this.element = template.content.firstElementChild.cloneNode(true);
    this.radios = [...this.element.querySelectorAll("[type=radio]")];
    this.fields = Object.fromEntries([...this.element.querySelectorAll("[data-field]")].map((x) => [x.dataset.field, x]));
    this.picker = new Picker(this.element);
    this.suggestions = this.element.querySelector("datalist");
    this.suggestions.id = `paths-${++made}`;
    this.fields.path.setAttribute("list", this.suggestions.id);

    for (const radio of this.radios) {
      radio.name = `kind-${made}`;
      radio.addEventListener("change", () => this.show(radio.value));
    }
    this.offerSteps(state.step ? [state.step] : []);
    for (const [name, field] of Object.entries(this.fields)) field.value = state[name] ?? "";
    this.fields.text.addEventListener("input", () => this.show("text"));
    this.fields.path.addEventListener("input", () => this.show("path"));
    for (const event of ["focus", "input"]) this.fields.path.addEventListener(event, () => this.complete(completeUrl));
    allowTabs(this.fields.text);
    this.show(state.kind, state.textStored);
  }

  get state() {
    const values = Object.entries(this.fields).map(([name, field]) => [name, field.value]);
    return { kind: this.kind, textStored: this.textStored, ...Object.fromEntries(values) };
  }

  offerSteps(names, chosen = this.fields.step.value) {
    const select = this.fields.step;
    if (String([...select.options].map((option) => option.value)) !== String(names)) {
      select.replaceChildren(...names.map((name) => new Option(`The output of ${name}`, name)));
    }
    select.value = chosen || names.at(-1);
    this.element.querySelector("[data-later]").hidden = !names.length && this.kind !== "step";
  }

  // Text that has just been stored stays in view under its path, so that its author can go on typing.
  show(kind, textStored = false) {
    Object.assign(this, { kind, textStored });
    for (const radio of this.radios) radio.checked = radio.value === kind;
    this.element.querySelector("[data-stored]").hidden = !textStored;
    for (const panel of this.element.querySelectorAll("[data-kind]")) {
      panel.hidden = panel.dataset.kind !== kind && !(textStored && panel.dataset.kind === "text");
    }
  }

  // What the server is told. Files go ahead, and become a path.
  async content() {
    if (this.kind === "upload") {
      this.fields.path.value = (await this.picker.upload()).path;
      this.picker.choose([]);
      this.show("path");
    }
    const kind = this.textStored ? "text" : this.kind; // its dataset may have been renamed or deleted since
    return { kind, content: this.fields[kind].value };
  }

  storedAt(path, sent) {
    if (sent.kind !== "text" || this.fields.text.value !== sent.content || !(this.kind === "text" || this.textStored)) return;
    this.fields.path.value = path;
    this.show("path", true);
  }

  async complete(url) {
    const path = this.fields.path.value;
    const request = fetch(`${url}?${new URLSearchParams({ path })}`, { headers: { Accept: "application/json" } });
    const { paths = [] } = await request.then((response) => response.json()).catch(() => ({}));
    if (path === this.fields.path.value) this.suggestions.replaceChildren(...paths.map((each) => new Option("", each)));
  }
}

// A tab parts a key from its value. Tab moves on as usual until one clicks or types in the box, and again after Esc.
function allowTabs(box) {
  let editing = false;
  for (const type of ["input", "pointerdown"]) box.addEventListener(type, () => (editing = true));
  box.addEventListener("blur", () => (editing = false));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape") editing = false;
    if (event.key !== "Tab" || event.shiftKey || !editing) return;
    event.preventDefault();
    document.execCommand("insertText", false, "\t"); // unlike setRangeText, this can be undone
  });
}
