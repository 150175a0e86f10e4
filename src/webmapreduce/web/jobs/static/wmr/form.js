// The New Job form, as one state that can be kept and loaded: a name, and one or more steps with their inputs.

import { Input } from "./inputs.js";
import { StepView } from "./step.js";

const byId = (id) => document.getElementById(id);

export class JobForm {
  steps = []; // each has its `values` and its `inputs`; the view shows one at a time
  current = 0;

  constructor(element, { languages, courses }, onChange) {
    Object.assign(this, { element, courses, onChange, fields: element.elements });
    this.view = new StepView(element, languages, () => this.changed());
    for (const type of ["input", "change"]) element.addEventListener(type, () => this.changed());
    byId("add-input").addEventListener("click", () => {
      this.addInput(this.step, { kind: "path" }).fields.path.focus();
      this.changed();
    });
    byId("add-step").addEventListener("click", () => this.addStep());
    byId("remove-step").addEventListener("click", () => this.removeStep());
  }

  get step() {
    return this.steps[this.current];
  }

  get names() {
    return this.steps.map(({ values }, number) => values.step_name?.trim() || `step${number + 1}`);
  }

  // An assignment's page has no menu, and one course.
  get course() {
    return this.fields.course ? this.courses.find(({ slug }) => slug === this.fields.course.value) : this.courses[0];
  }

  get state() {
    const steps = this.steps.map(({ values, inputs }) => ({ ...values, inputs: inputs.map((input) => input.state) }));
    const course = this.courses.length ? (this.course?.slug ?? "") : undefined; // so that a later course applies
    return { name: this.fields.name.value, engine: this.fields.engine?.value ?? "", course, current: this.current, steps };
  }

  load(state) {
    this.fields.name.value = state.name;
    if (this.fields.engine) this.fields.engine.value = state.engine ?? "";
    if (this.fields.course) {
      const offered = state.course === "" || this.courses.some(({ slug }) => slug === state.course);
      this.fields.course.value = offered ? state.course : this.courses[0].slug;
    }
    // A draft that was kept before there were pipelines is one step.
    this.steps = (state.steps ?? [{ ...state, combine_with_reducer: state.reuse }]).map(({ inputs, ...values }) => {
      const step = { values, inputs: [] };
      for (const input of inputs) this.addInput(step, input);
      return step;
    });
    this.show(state.current ?? 0);
  }

  show(number) {
    this.loading = true;
    this.current = number;
    this.view.show(this.step.values);
    this.step.values = this.view.values;
    byId("inputs").replaceChildren(...this.step.inputs.map((input) => input.element));
    this.loading = false;
    this.draw();
  }

  changed() {
    if (this.loading) return;
    const before = this.names[this.current];
    this.step.values = this.view.values;
    this.followRename(before, this.names[this.current]);
    this.draw();
    this.onChange();
  }

  draw() {
    const several = this.steps.length > 1;
    this.view.summarise();
    this.view.offerOnly(this.course?.languages ?? []);
    for (const input of this.step.inputs) input.offerSteps(this.names.slice(0, this.current));
    for (const part of this.element.querySelectorAll("[data-several]")) part.hidden = !several;
    const chain = byId("steps");
    while (chain.children.length > this.steps.length) chain.lastChild.remove();
    this.names.forEach((name, number) => {
      const button = (chain.children[number] ?? this.addButton(chain, number)).firstChild;
      button.textContent = this.steps[number].values.repeat > 1 ? `${name} ↻` : name;
      button.setAttribute("aria-pressed", number === this.current);
    });
  }

  addButton(chain, number) {
    const button = Object.assign(document.createElement("button"), { type: "button" });
    button.addEventListener("click", () => {
      this.show(number);
      this.onChange();
    });
    const item = chain.appendChild(document.createElement("li"));
    item.append(button);
    return item;
  }

  addInput(step, state) {
    const input = new Input(state, this.element.dataset.complete);
    step.inputs.push(input);
    if (step === this.step) byId("inputs").append(input.element);
    input.element.querySelector("[data-remove]").addEventListener("click", () => {
      step.inputs = step.inputs.filter((other) => other !== input);
      input.element.remove();
      byId("add-input").focus();
      this.changed();
    });
    return input;
  }

  // It starts on the last step's output.
  addStep() {
    const { language } = this.steps.at(-1).values;
    const { mapper, reducer } = this.view.languages[language] ?? this.view.language;
    let number = this.steps.length + 1;
    while (this.names.includes(`step${number}`)) number++;
    const step = { values: { step_name: `step${number}`, language, mapper, reducer }, inputs: [] };
    this.addInput(step, { kind: "step", step: this.names.at(-1) });
    this.show(this.steps.push(step) - 1);
    this.onChange();
  }

  removeStep() {
    const name = this.names[this.current];
    if (!confirm(`Remove the step ${name}, with its code?`)) return;
    const [removed] = this.steps.splice(this.current, 1);
    // The next step reads what the removed one did, in place of its output.
    const next = this.steps[this.current];
    const readsIt = (input) => input.kind === "step" && input.fields.step.value === name;
    if (next?.inputs.some(readsIt)) {
      next.inputs = next.inputs.filter((input) => !readsIt(input));
      for (const input of removed.inputs) this.addInput(next, input.state);
    }
    this.show(Math.max(0, this.current - 1));
    byId("add-step").focus();
    this.onChange();
  }

  // While a name is being typed it may pass through another step's, so only those that read this step follow it.
  followRename(before, after) {
    if (before === after) return;
    const ambiguous = this.names.some((name, number) => name === before && number !== this.current);
    if (!ambiguous || !this.readers) this.readers = this.readersOf(before);
    for (const follow of this.readers) follow(after);
  }

  readersOf(name) {
    return this.steps.slice(this.current + 1).flatMap(({ values, inputs }) => {
      const lines = (values.side_files ?? "").split("\n");
      const files = [...lines.keys()].filter((row) => lines[row].replace(/^[^=]*=/, "").trim() === `step:${name}`);
      const renameFile = (row) => (after) => {
        lines[row] = `${lines[row].split("=")[0]}= step:${after}`;
        values.side_files = lines.join("\n");
      };
      const reading = inputs.filter((input) => input.fields.step.value === name);
      return [...files.map(renameFile), ...reading.map((input) => (after) => input.offerSteps([after], after))];
    });
  }
}
