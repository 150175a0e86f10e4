// What has been typed, kept in this browser. Each user has a draft for each address that the form opens at.

const KEPT = 20;

export class Draft {
  constructor(user) {
    this.prefix = `wmr-draft ${user} `;
    this.key = this.prefix + location.search;
  }

  load() {
    return attempt(() => JSON.parse(localStorage.getItem(this.key))?.state);
  }

  // Says whether it could.
  save(state) {
    return attempt(() => {
      const timeOf = (key) => JSON.parse(localStorage.getItem(key)).time;
      const others = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix) && key !== this.key);
      if (others.length >= KEPT) localStorage.removeItem(others.sort((a, b) => timeOf(a) - timeOf(b))[0]);
      localStorage.setItem(this.key, JSON.stringify({ time: Date.now(), state }));
      return true;
    });
  }

  discard() {
    attempt(() => localStorage.removeItem(this.key));
  }
}

// Storage may be full, or turned off.
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
