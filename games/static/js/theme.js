// A blocking script, so that a chosen theme and felt hold from the first paint. Modules run too late for that.
try {
  const { theme, felt } = JSON.parse(localStorage.getItem("solitaire.preferences") ?? "{}");
  Object.assign(document.documentElement.dataset, { theme, felt });
} catch {
  // Without storage, the system's theme holds.
}
