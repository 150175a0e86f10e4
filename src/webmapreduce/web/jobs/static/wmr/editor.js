// A code editor that keeps its form field up to date, and can mark the line of an error.

ace.config.set("useStrictCSP", true);
ace.config.set("basePath", new URL("../django_ace/ace", import.meta.url).pathname);

const LINE_PX = 20;
const ROOM_FOR_THE_REST_PX = 340; // the buttons and the start of the result

export class Editor {
  constructor(pane, onChange) {
    this.role = pane.dataset.role;
    this.field = pane.querySelector("textarea");
    this.ace = ace.edit(pane.querySelector(".editor"), {
      value: this.field.value,
      theme: { cssClass: "ace-wmr" }, // its colours are in workbench.css
      useWorker: false,
      newLineMode: "unix",
      showPrintMargin: false,
      showFoldWidgets: false,
      highlightActiveLine: false,
      highlightGutterLine: false,
      wrap: true,
      minLines: this.role === "combiner" ? 6 : 11,
      maxLines: Math.max(12, Math.floor((innerHeight - ROOM_FOR_THE_REST_PX) / LINE_PX)),
      enableKeyboardAccessibility: true,
      textInputAriaLabel: `${this.role} source code`,
    });
    this.ace.renderer.setScrollMargin(8, 8);
    this.ace.renderer.scroller.setAttribute("aria-label", `${this.role} editor: press Enter to edit, and Escape to leave`);
    pane.addEventListener("click", (event) => event.target === pane && this.ace.focus()); // below the last line
    this.ace.on("change", () => {
      this.field.value = this.text;
      this.unmark();
      onChange();
    });
  }

  get text() {
    return this.ace.getValue();
  }

  // Ctrl+Z undoes this.
  set text(text) {
    if (text !== this.text) this.ace.setValue(text, -1);
  }

  open(text) {
    this.ace.session.setValue(text); // which also empties the undo history
  }

  set mode(name) {
    this.ace.session.setMode(`ace/mode/${name}`);
  }

  mark(line, message) {
    const row = line - 1;
    this.unmark();
    this.marker = this.ace.session.addMarker(new ace.Range(row, 0, row, Infinity), "error-line", "fullLine");
    this.ace.session.setAnnotations([{ row, text: message, type: "error" }]);
    this.ace.renderer.scrollCursorIntoView({ row, column: 0 }, 0.5);
  }

  unmark() {
    this.ace.session.removeMarker(this.marker);
    this.ace.session.clearAnnotations();
  }
}
