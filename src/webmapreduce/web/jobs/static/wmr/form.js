// The New Job form: its fields, editors and inputs, as one state that can be kept and loaded.

import { Editor } from "./editor.js";
import { Input } from "./inputs.js";

const SETTINGS = ["name", "language", "sort", "maps", "reduces"];
const byId = (id) => document.getElementById(id);

export class JobForm {
  inputs = [];

  constructor(element, languages, onChange) {
    Object.assign(this, { element, languages, onChange });
    this.fields = Object.fromEntries(SETTINGS.map((name) => [name, element.elements[name]]));
    this.editors = [...element.querySelectorAll("[data-role]")].map((pane) => new Editor(pane, () => this.changed()));
    this.reuse = element.elements.combine_with_reducer;
    this.started = this.editors.filter(({ role }) => role !== "combiner"); // those that have a starter
    for (const type of ["input", "change"]) element.addEventListener(type, () => this.changed());
    this.fields.language.addEventListener("change", () => this.languageChanged());
    byId("starter-offer").querySelector("button").addEventListener("click", () => this.useStarters());
    byId("add-input").addEventListener("click", () => {
      this.addInput({ kind: "path" }).fields.path.focus();
      this.changed();
    });
  }

  get language() {
    return this.languages[this.fields.language.value];
  }

  get state() {
    return {
      ...Object.fromEntries(SETTINGS.map((name) => [name, this.fields[name].value])),
      ...Object.fromEntries(this.editors.map((editor) => [editor.role, editor.text])),
      reuse: this.reuse.checked,
      inputs: this.inputs.map((input) => input.state),
    };
  }

  load(state) {
    this.loading = true;
    for (const name of SETTINGS) this.fields[name].value = state[name] ?? "";
    this.fields.language.value ||= Object.keys(this.languages)[0];
    for (const editor of this.editors) editor.open(state[editor.role] ?? "");
    this.reuse.checked = Boolean(state.reuse);
    byId("combining").open = Boolean(state.combiner?.trim());
    this.showLanguage();
    this.showCombiner();
    this.inputs = [];
    byId("inputs").replaceChildren();
    for (const input of state.inputs) this.addInput(input);
    byId("tasks").open = Boolean(state.maps) || state.reduces > 1;
    this.loading = false;
  }

  changed() {
    if (this.loading) return;
    this.showCombiner();
    this.onChange();
  }

  showCombiner() {
    const own = this.element.elements.combiner.value.trim() ? "in use" : "none";
    byId("combining").querySelector("summary .help").textContent = this.reuse.checked ? "the reducer" : own;
  }

  showLanguage() {
    for (const editor of this.editors) {
      editor.mode = this.language.mode;
      editor.unmark();
    }
    for (const reference of this.element.querySelectorAll(".reference")) {
      reference.hidden = reference.dataset.language !== this.fields.language.value;
    }
    byId("starter-offer").hidden = true;
  }

  addInput(state) {
    const input = new Input(state, this.element.dataset.complete);
    this.inputs.push(input);
    byId("inputs").append(input.element);
    input.element.querySelector("[data-remove]").addEventListener("click", () => {
      this.inputs = this.inputs.filter((other) => other !== input);
      input.element.remove();
      byId("add-input").focus();
      this.changed();
    });
    return input;
  }

  // Typed code is never replaced unasked.
  languageChanged() {
    const starters = Object.values(this.languages);
    const untouched = this.started.every(({ role, text }) => !text.trim() || starters.some((each) => each[role] === text));
    this.showLanguage();
    if (untouched) this.useStarters();
    else byId("starter-offer").hidden = false;
  }

  useStarters() {
    for (const editor of this.started) editor.text = this.language[editor.role];
    byId("starter-offer").hidden = true;
  }
}
