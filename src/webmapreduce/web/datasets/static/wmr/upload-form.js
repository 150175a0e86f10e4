// The upload form of the Datasets and Admin pages. After a failure it stays as it was.

import { Picker } from "./picker.js";

const form = document.getElementById("upload");
const picker = new Picker(form);
const refusal = form.querySelector("[role=alert]");
const button = form.querySelector("button");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  refusal.hidden = button.disabled = true;
  try {
    location.assign((await picker.upload(new FormData(form))).redirect);
  } catch (error) {
    refusal.textContent = error.message;
    refusal.hidden = false;
  } finally {
    button.disabled = false;
  }
});
