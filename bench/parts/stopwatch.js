// Time from the last click to the frame that shows a job's output or its failure.
// The page does this itself, because Playwright looks for an element only now and then.

addEventListener("click", () => sessionStorage.setItem("clicked", Date.now()), { capture: true });

addEventListener("DOMContentLoaded", function look() {
  const stop = () => (document.documentElement.dataset.waited = Date.now() - sessionStorage.getItem("clicked"));
  if (document.querySelector("#output tbody tr, .failure")) requestAnimationFrame(() => setTimeout(stop));
  else document.addEventListener("htmx:afterSettle", look, { once: true });
});
