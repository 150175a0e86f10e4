// What every page does: confirm deletions, and keep htmx's requests signed and its failures visible.

import { csrfToken } from "./send.js";

const offline = document.getElementById("offline");

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.querySelector("[data-back]")?.addEventListener("click", (event) => {
  if (!document.referrer) return;
  event.preventDefault();
  history.back();
});

document.addEventListener("htmx:configRequest", (event) => {
  event.detail.headers["X-CSRFToken"] = csrfToken();
});

document.addEventListener("htmx:afterRequest", (event) => {
  const status = event.detail.xhr.status;
  offline.hidden = status > 0 && status < 500;
  if (status === 404) location.reload(); // the job has been deleted
});
