// Lists what is wrong with the page as it first shows, given the selectors of what must be in
// sight, and the least width of its largest board.
async ([essentials, boardPixels]) => {
  // Rounding, and the glyphs of a tightly set line, reach this far beyond a box.
  const SLACK = 2;
  // Players' names may be cut short, as may the previews of what the log and the chat hold whole.
  const MAY_BE_CUT =
    "bdi, .battle:not(:has(.own)) .caption h2, .ticker li:not(:last-child), .aside";
  const FRAMES = ".button, label, .card, .plate, .hint, .waters, .ribbon, .bar, .side, .home";
  // What is reached by scrolling has no reason to limit the reader's text size.
  const FULL_SIZE =
    ".home .card:not(.play-card), .profile div .card, .side .card, :not(.projector) > .standings";
  const faults = new Set();
  const name = (element) =>
    `<${element.localName} class="${element.className}"> ${element.textContent.slice(0, 30)}`;
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });
  const within = (inner, outer, slack = SLACK) =>
    inner.left >= outer.left - SLACK &&
    inner.right <= outer.right + SLACK &&
    inner.top >= outer.top - slack &&
    inner.bottom <= outer.bottom + slack;
  const overlap = (one, other) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > SLACK &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > SLACK;

  await document.fonts.ready;
  scrollTo(0, 0);
  const { clientWidth, clientHeight, scrollWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.add("The page scrolls sideways");

  const foreground = document.querySelector("dialog") ?? document;
  const seen = new Set();
  for (const selector of essentials) {
    const found = [...foreground.querySelectorAll(selector)].filter(shown);
    if (!found.length) faults.add(`Missing: ${selector}`);
    for (const element of found) seen.add(element);
  }
  for (const element of seen) {
    const box = element.getBoundingClientRect();
    if (!within(box, new DOMRect(0, 0, clientWidth, clientHeight)))
      faults.add(`Out of sight: ${name(element)}`);
    else if (
      // A hit test passes through what takes no pointer, as the review's slider does at first.
      getComputedStyle(element).pointerEvents !== "none" &&
      !element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))
    )
      faults.add(`Covered: ${name(element)}`);
    for (const other of seen) {
      const related = element.contains(other) || other.contains(element);
      if (!related && overlap(box, other.getBoundingClientRect()))
        faults.add(`Overlapping: ${[name(element), name(other)].sort().join(" and ")}`);
    }
  }

  const widths = [...document.querySelectorAll(".surface")].map((board) => board.offsetWidth);
  if (widths.length && Math.max(...widths) < boardPixels) faults.add(`Small board: ${widths} px`);

  // These scroll, but must show enough to be worth scrolling.
  const figures = document.querySelector(".result .figures");
  if (figures && !document.querySelector(".ribbon:not([hidden])") && figures.offsetHeight < 30)
    faults.add(`Small figures: ${figures.offsetHeight} px`);

  const fontSize = (element) => getComputedStyle(element).fontSize;
  for (const card of document.querySelectorAll(FULL_SIZE))
    if (fontSize(card) !== fontSize(document.documentElement))
      faults.add(`Text held small: ${name(card)}`);

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    const owner = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || !shown(owner) || owner.closest(MAY_BE_CUT)) continue;
    range.selectNode(texts.currentNode);
    const text = range.getBoundingClientRect();
    const oneWord = owner.matches("h1, h2, h3, .button, small") && !/\s/.test(texts.currentNode.data.trim());
    if (oneWord && range.getClientRects().length > 1) faults.add(`Broken word: ${name(owner)}`);
    const frames = [];
    let frame = owner;
    for (; frame && getComputedStyle(frame).clipPath === "none"; frame = frame.parentElement)
      frames.push(frame);
    const forScreenReaders = frame !== null;
    for (const frame of forScreenReaders ? [] : frames) {
      const { overflowY, position } = getComputedStyle(frame);
      if (overflowY === "auto") break;
      const bounds = overflowY === "hidden" || frame.matches(FRAMES);
      const box = frame.getBoundingClientRect();
      const leading = Number.parseFloat(getComputedStyle(owner).fontSize) / 4;
      if (bounds && box.width && !within(text, box, leading)) faults.add(`Clipped: ${name(owner)}`);
      if (position === "fixed") break;
    }
  }
  return [...faults];
}
