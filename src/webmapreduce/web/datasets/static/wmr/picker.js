// Choose files or a folder, and upload them as a dataset with a progress bar.

import { Refusal, send } from "./send.js";

export class Picker {
  files = [];

  constructor(element) {
    this.words = element.querySelector("[data-picked]");
    this.invitation = this.words.textContent;
    this.encoding = element.querySelector("[data-encoding]");
    this.progress = element.querySelector("progress");
    for (const input of element.querySelectorAll("[data-pick]")) {
      input.addEventListener("change", () => {
        this.choose([...input.files]);
        input.value = ""; // so that choosing the same file again counts as a change
      });
    }
  }

  choose(files) {
    this.files = files;
    const more = files.length > 1 ? ` and ${(files.length - 1).toLocaleString("en")} more` : "";
    this.words.textContent = files.length ? `Chosen: ${pathOf(files[0])}${more}` : this.invitation;
  }

  async upload(body = new FormData()) {
    const { url, most, mostWords } = this.progress.dataset;
    if (!this.files.length) throw new Refusal("Choose a file to upload.");
    if (this.files.reduce((size, file) => size + file.size, 0) > Number(most)) {
      throw new Refusal(`An upload may hold at most ${mostWords}.`);
    }
    body.set("encoding", this.encoding.value);
    for (const file of this.files) body.append("paths", pathOf(file));
    for (const file of this.files) body.append("files", file);
    this.progress.value = 0;
    this.progress.hidden = false;
    try {
      return await send(url, body, (share) => {
        this.progress.value = share;
        this.words.textContent = share < 1 ? "Sending…" : "Checking and storing…";
      });
    } finally {
      this.progress.hidden = true;
      this.choose(this.files);
    }
  }
}

function pathOf(file) {
  return file.webkitRelativePath || file.name;
}
