// Post to the site, and get its JSON answer or an error in its own words.

export class Refusal extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

// From the cookie and not the page, because logging in again in another tab changes it.
export function csrfToken() {
  return document.cookie.match(/(?:^|; )wmr_csrf=([^;]*)/)?.[1] ?? "";
}

export function send(url, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    request.open("POST", url);
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("X-CSRFToken", csrfToken());
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () =>
      reject(new Refusal("That could not be sent. Check your connection, choose any changed file again, and retry."));
    request.onload = () => {
      if (request.status === 200) resolve(request.response);
      else reject(new Refusal(request.response?.detail ?? `The server answered ${request.status}.`, request.status));
    };
    request.send(body);
  });
}
