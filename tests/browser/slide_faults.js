// Every slide that overflows 1280 × 720, or shows LaTeX that MathJax did not draw.
() => Reveal.getSlides().flatMap((slide, n) => {
  Reveal.slide(n, 0, 99);
  const faults = [];
  const frame = slide.getBoundingClientRect(), scale = Reveal.getScale();
  const shown = [...slide.querySelectorAll(":scope > div")];
  const boxes = shown.flatMap(part => [part, ...part.querySelectorAll("table, img, mjx-container > svg")])
    .map(element => element.getBoundingClientRect());
  const below = (Math.max(...boxes.map(box => box.bottom)) - frame.top) / scale - 715;
  const beyond = (Math.max(...boxes.map(box => box.right)) - frame.left) / scale - 1270;
  if (below > 0) faults.push(`${Math.ceil(below)} px too tall`);
  if (beyond > 0) faults.push(`${Math.ceil(beyond)} px too wide`);
  const prose = slide.cloneNode(true);
  prose.querySelectorAll("pre, code, mjx-container").forEach(element => element.remove());
  if (/\$|\\[a-zA-Z]{2}/.test(prose.textContent) || slide.querySelector("[data-mjx-error], [fill=red]"))
    faults.push("raw or broken LaTeX");
  if (!shown.some(part => part.innerText.trim() || part.querySelector("img"))) faults.push("empty");
  return faults.map(fault => `slide ${n + 1} (${shown[0].innerText.slice(0, 40).trim()}): ${fault}`);
})
