// The part of the New Job form that shows one step: its fields and its editors.

import { Editor } from "./editor.js";

const FIELDS = ["step_name", "language", "sort", "maps", "reduces", "params", "side_files", "repeat", "until_zero"];
const TICKS = ["combine_with_reducer", "map_only", "skip_header"];
const OPTIONS = { skip_header: "no headers", map_only: "map only", params: "parameters", side_files: "side files", repeat: "rounds" };
const byId = (id) => document.getElementById(id);

export class StepView {
  constructor(element, languages, onChange) {
    Object.assign(this, { element, languages, fields: element.elements });
    this.editors = [...element.querySelectorAll("[data-role]")].map((pane) => new Editor(pane, onChange));
    this.started = this.editors.filter(({ role }) => role !== "combiner"); // those that have a starter
    this.fields.language.addEventListener("change", () => this.languageChanged());
    byId("starter-offer").querySelector("button").addEventListener("click", () => this.useStarters());
  }

  get language() {
    return this.languages[this.fields.language.value];
  }

  get values() {
    return Object.fromEntries([
      ...FIELDS.map((name) => [name, this.fields[name].value]),
      ...TICKS.map((name) => [name, this.fields[name].checked]),
      ...this.editors.map((editor) => [editor.role, editor.text]),
    ]);
  }

  show(values) {
    for (const name of FIELDS) this.fields[name].value = values[name] ?? "";
    for (const name of TICKS) this.fields[name].checked = Boolean(values[name]);
    this.fields.language.value ||= Object.keys(this.languages)[0];
    this.fields.sort.value ||= "alphabetic";
    for (const editor of this.editors) editor.open(values[editor.role] ?? "");
    byId("combining").open = Boolean(values.combiner?.trim());
    byId("tasks").open = Boolean(values.maps) || values.reduces > 1;
    byId("options").open = Object.keys(OPTIONS).some((name) => values[name]);
    this.showLanguage();
  }

  // What a folded part holds.
  summarise() {
    const { values } = this;
    const own = values.combiner.trim() ? "in use" : "none";
    const options = Object.entries(OPTIONS).filter(([name]) => values[name]);
    byId("combining").querySelector("summary .help").textContent = values.combine_with_reducer ? "the reducer" : own;
    byId("options").querySelector("summary .help").textContent = options.map(([, words]) => words).join(", ");
  }

  // An empty list allows every language. The one in use stays on view, and the server says why it is refused.
  offerOnly(allowed) {
    for (const option of this.fields.language.options) {
      option.hidden = option.disabled = allowed.length > 0 && !allowed.includes(option.value);
    }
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
