// A blocking script, so that a chosen theme holds from the first paint. Modules run too late for that.
try {
  document.documentElement.dataset.theme = JSON.parse(localStorage.getItem("solitaire.preferences") ?? "{}").theme;
} catch {
  // Without storage, the system's theme holds.
}
