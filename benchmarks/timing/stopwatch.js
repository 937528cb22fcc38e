// Starts timing in a browser page. `window.stopwatch` then gives the seconds until a line with the
// words is drawn, and until a new squiggle is. A key that opens the file starts the clock again.
([lineSelector, words, squiggleSelector]) => {
  const all = selector => [...document.querySelectorAll(selector)];
  const old = new Set(all(squiggleSelector));
  // Monaco draws spaces as no-break spaces, so the words must hold none.
  const hasText = () => all(lineSelector).some(line => line.textContent.includes(words));
  const hasSquiggle = () => hasText() && all(squiggleSelector).some(each => !old.has(each));
  let start = performance.now();
  addEventListener('keydown', event => (start = event.timeStamp), true);

  const secondsUntil = condition =>
    new Promise(resolve => {
      const observer = new MutationObserver(() => {
        if (condition()) {
          observer.disconnect();
          requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
        }
      });
      observer.observe(document, { childList: true, subtree: true });
    });
  window.stopwatch = null;
  Promise.all([hasText, hasSquiggle].map(secondsUntil)).then(times => (window.stopwatch = times));
}
