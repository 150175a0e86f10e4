// What has been typed, kept in this browser.
//
// Each entry of a tab's history has its own copy, so a refresh or Back returns to just what was there.
// The user's latest few drafts also outlive their tabs, and New Job opens on the newest.

const KEPT = 12;

export class Drafts {
  constructor(user) {
    this.prefix = `wmr-draft ${user} `;
    this.entry = history.state?.entry ?? uniqueId();
    history.replaceState({ entry: this.entry }, "");
    this.current = read(() => sessionStorage, this.prefix + this.entry);
  }

  // Newest first.
  all() {
    const keys = attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(this.prefix))) ?? [];
    return keys.map((key) => read(() => localStorage, key)).filter(Boolean).sort((a, b) => b.time - a.time);
  }

  // Go on with a draft or, given none, leave the present one as it is and begin another.
  use(draft) {
    this.current = draft;
  }

  // Says whether it could.
  save(state) {
    if (JSON.stringify(state) === JSON.stringify(this.current?.state)) return true;
    // If another tab has written to the same draft, this one becomes a draft of its own.
    const ours = this.current && read(() => localStorage, this.prefix + this.current.id)?.time === this.current.time;
    this.current = { id: ours ? this.current.id : uniqueId(), time: Date.now(), state };
    if (location.search) history.replaceState(history.state, "", location.pathname);
    const text = JSON.stringify(this.current);
    attempt(() => sessionStorage.setItem(this.prefix + this.entry, text));
    return attempt(() => {
      if (!ours) for (const old of this.all().slice(KEPT - 1)) localStorage.removeItem(this.prefix + old.id);
      localStorage.setItem(this.prefix + this.current.id, text);
      return true;
    });
  }
}

function uniqueId() {
  return Math.random().toString(36).slice(2);
}

function read(storage, key) {
  return attempt(() => JSON.parse(storage().getItem(key))) ?? undefined;
}

// Storage may be full, or turned off.
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
