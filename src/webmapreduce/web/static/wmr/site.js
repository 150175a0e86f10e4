// What every page does: confirm deletions, post a form once, and keep htmx's requests signed and its failures visible.

import { csrfToken } from "./send.js";

const offline = document.getElementById("offline");

const DOUBLE_CLICK_MS = 1500;
let postedAt = -Infinity;

document.addEventListener("submit", (event) => {
  if (event.target.getAttribute("method") !== "post") return;
  const question = event.target.dataset.confirm;
  if (event.timeStamp - postedAt < DOUBLE_CLICK_MS || (question && !confirm(question))) event.preventDefault();
  else postedAt = event.timeStamp;
});

document.querySelector("[data-back]")?.addEventListener("click", (event) => {
  if (!document.referrer) return;
  event.preventDefault();
  history.back();
});

document.querySelector("[data-print]")?.addEventListener("click", () => print());

document.addEventListener("htmx:configRequest", (event) => {
  event.detail.headers["X-CSRFToken"] = csrfToken();
});

document.addEventListener("htmx:afterRequest", (event) => {
  const status = event.detail.xhr.status;
  offline.hidden = status > 0 && status < 500;
  if (status === 404) location.reload(); // the job has been deleted
});

// A page that shows a new secret came from a post, which a refresh must not repeat.
const address = document.querySelector("[data-address]")?.dataset.address;
if (address) history.replaceState(null, "", address);
