const DIFF_PAGE = 500;
const LINES_ABOVE_TARGET = 3;
const LONGEST_LINE = 10000;
const LINE_KINDS = { "+": "add", "-": "remove", " ": "kept", "@": "hunk", "\\": "hunk" };

// unpack returns the lines of each excerpt that pack.go wrote. A file's diff is a single one.
async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  const excerpts = [[]];
  let [nextOld, nextNew] = [0, 0];
  for (const source of text.split("\n")) {
    const [sign, kind] = [source[0], LINE_KINDS[source[0]]];
    if (sign === "#") excerpts.push([]);
    if (sign === "=") [nextOld, nextNew] = source.slice(1).split(" ").map(Number);
    if (!kind) continue;
    const line = { kind, text: source.slice(1) };
    if (kind !== "hunk") line.sign = sign;
    if (nextOld && (kind === "kept" || kind === "remove")) line.old = nextOld++;
    if (nextNew && (kind === "kept" || kind === "add")) line.new = nextNew++;
    excerpts.at(-1).push(line);
  }
  excerpts.forEach(pairReplacedLines);
  return excerpts;
}

// pairReplacedLines tells each line of a block that was replaced line for line what it is on the other side.
function pairReplacedLines(lines) {
  for (let start = 0; start < lines.length; ) {
    let middle = start;
    while (lines[middle]?.kind === "remove") middle++;
    let end = middle;
    while (lines[end]?.kind === "add") end++;
    if (middle - start === end - middle) {
      for (let i = start, j = middle; j < end; i++, j++) [lines[i].other, lines[j].other] = [lines[j].text, lines[i].text];
    }
    start = Math.max(end, start + 1);
  }
}

// visible shows the characters that would otherwise hide or reorder code.
function visible(text) {
  const shown = text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text;
  return shown.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}]/gu, (c) =>
    c === "\r" ? "␍" : `‹U+${c.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`);
}

function markDifference(text, other) {
  const shorter = Math.min(text.length, other.length);
  let head = 0;
  while (head < shorter && text[head] === other[head]) head++;
  let tail = 0;
  while (tail < shorter - head && text.at(-1 - tail) === other.at(-1 - tail)) tail++;
  const end = text.length - tail;
  return [visible(text.slice(0, head)), el("mark", "", visible(text.slice(head, end))), visible(text.slice(end))];
}

// isMarked reports whether a line lies in the ranges, which may have an old and a new one.
function isMarked(line, ranges) {
  const within = (side) => line[side] >= ranges?.[side]?.first && line[side] <= ranges[side].last;
  return within("old") || within("new");
}

function drawLine(line, ranges, isTarget) {
  const content = line.other === undefined ? [visible(line.text)] : markDifference(line.text, line.other);
  return el("div", `line ${line.kind}${isMarked(line, ranges) ? " marked" : ""}${isTarget ? " target" : ""}`,
    el("span", "old", line.old?.toString()), el("span", "new", line.new?.toString()), el("span", "sign", line.sign), el("span", "code", ...content));
}

// drawLines draws a page of a diff that starts just above the marked lines, with buttons for the rest.
function drawLines(lines, ranges) {
  const box = el("div");
  // A definition that did not change is not in the diff, so the next line that is stands in for it.
  const target = lines.find((line) => isMarked(line, ranges)) ?? lines.find((line) => line.new > ranges?.new?.last);
  const drawRange = (from, to) => lines.slice(from, to).map((line) => drawLine(line, ranges, line === target));
  const start = Math.max(0, lines.indexOf(target) - LINES_ABOVE_TARGET);
  let from = start < DIFF_PAGE / 2 ? 0 : start;
  let to = Math.min(from + DIFF_PAGE, lines.length);
  // Each click adds up to twice what is shown.
  const step = () => Math.min(2 * (to - from) + DIFF_PAGE, 20 * DIFF_PAGE);
  const earlier = button("more", () => {
    const added = drawRange(Math.max(0, from - step()), from);
    from -= added.length;
    earlier.after(...added);
    label();
    focusOn(added.at(-1));
  });
  const later = button("more", () => {
    const added = drawRange(to, to + step());
    to += added.length;
    later.before(...added);
    label();
    focusOn(added[0]);
  });
  function label() {
    Object.assign(earlier, { hidden: from === 0, textContent: `Show earlier (${number(from)} left)` });
    Object.assign(later, { hidden: to === lines.length, textContent: `Show more (${number(lines.length - to)} left)` });
  }
  label();
  box.append(earlier, ...drawRange(from, to), later);
  return box;
}

const cannotUnpack = (error) => el("p", "remark", `This browser cannot unpack the diff: ${error}`);

// drawDiff returns a file's diff once it is unpacked, with the ranges marked.
async function drawDiff(file, withNoise, ranges) {
  const box = el("div", "diff");
  if (file.quiet) {
    const toggleNoise = button("link", async () => {
      const other = await drawDiff(file, !withNoise, ranges);
      box.replaceWith(other);
      focusOn(other);
    }, withNoise ? "Hide them" : "Show them");
    box.append(el("p", "remark", `Lines that the generator only respelled are ${withNoise ? "shown" : "hidden"} (${number(file.noise)}). `, toggleNoise));
  }
  if (file.remark) box.append(el("p", "remark", file.remark));
  if (file.diff) {
    box.append(await unpack(file.quiet && !withNoise ? file.quiet : file.diff).then(([lines]) => drawLines(lines, ranges), cannotUnpack));
  }
  return box;
}
