// Saying when the server cannot be reached, or the page is not following it.

export function showTrouble(message) {
  const toast = document.getElementById("trouble");
  if (toast.textContent !== message) toast.textContent = message;
  toast.hidden = !message;
}

// "Live", "Paused" or "Offline", beside the page's heading.
export function showState(state) {
  const beat = document.querySelector(".beat");
  if (!beat || beat.textContent === state) return;
  beat.textContent = state;
  beat.dataset.state = state;
}

// Like fetch, but throws an error fit to show unless the server did what was asked.
export async function ask(address, options) {
  const response = await fetch(address, { ...options, signal: AbortSignal.timeout(30_000) }).catch(() => {
    throw new Error("Eventwire is not answering.");
  });
  if (new URL(response.url).pathname === "/sign-in") throw new Error("You are signed out. Reload to sign in.");
  if (!response.ok) throw new Error(`Eventwire answered with error ${response.status}.`);
  return response;
}
