// Not a module: it must run before the first paint.
try {
  if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
} catch {
  // Storage is blocked, so the system's theme stays.
}
