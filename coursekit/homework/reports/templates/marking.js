// Shows one answer at a time, and keeps each keystroke in the browser until it is saved as a file.
const page = JSON.parse(document.getElementById("data").textContent);
const ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((one) => [one.id, one]));
const HEADINGS = ["mark", "comment"];
const PREFIX = `coursekit/${page.assignment}/${page.question}/`;

// What is kept. Each field has an item of its own, so two tabs never undo each other.

const kept = new Map();
let forgetful = false; // the browser keeps nothing, or has no room

function reread() {
  try {
    for (const name of Object.keys(localStorage)) {
      if (name.startsWith("coursekit/")) kept.set(name, JSON.parse(localStorage.getItem(name)));
    }
  } catch {
    forgetful = true;
  }
}

function keep(name, value) {
  kept.set(name, value);
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch {
    forgetful = true;
  }
}

reread();
keep("coursekit/browser", kept.get("coursekit/browser") ?? crypto.getRandomValues(new Uint32Array(2)).join("-"));
const browser = kept.get("coursekit/browser");
const place = (answer, heading) => `${PREFIX}edit/${answer.key}/${heading}`;
const takenAt = (answer, heading) => answer.taken[browser]?.[heading]?.time ?? 0;

/** What was typed here, unless grading had taken it in when it wrote this page. */
function pending(answer, heading) {
  const edit = kept.get(place(answer, heading));
  return edit && edit.time > takenAt(answer, heading) ? edit : undefined;
}

function valueOf(answer, heading) {
  const said = answer.said[heading];
  return pending(answer, heading)?.value ?? (said.length === 1 ? said[0].value : "");
}

function isMark(text) {
  return /^(\d+[.,]?\d*|[.,]\d+)$/.test(text.trim()) && Number(text.replace(",", ".")) <= page.points;
}

function edit(heading, value) {
  const blank = !value.trim();
  const valid = blank ? current.said[heading].length < 2 : heading !== "mark" || isMark(value);
  const last = Math.max(kept.get(place(current, heading))?.time ?? 0, takenAt(current, heading));
  const { key, revision } = current;
  const time = Math.max(Date.now(), last + 1);
  keep(place(current, heading), { key, heading, value, revision, time, valid, saved: false });
}

const disputed = (answer, heading) => answer.said[heading].length > 1 && !pending(answer, heading)?.valid;

function stateOf(answer) {
  if (HEADINGS.some((heading) => disputed(answer, heading))) return "disputed";
  const mark = valueOf(answer, "mark");
  return isMark(mark) || (answer.settled && !mark.trim()) ? "done" : "open";
}

function unsaved() {
  const waits = (edit) => edit?.valid && !edit.saved;
  return page.answers.filter((answer) => HEADINGS.some((heading) => waits(pending(answer, heading))));
}

function save() {
  const marker = ui.marker.value.trim();
  ui.marker.setAttribute("aria-invalid", !marker);
  if (!marker) {
    ui.progress.textContent = "Type your name, then press Enter to save.";
    ui.marker.focus();
    return;
  }
  const own = [...kept].filter(([name, edit]) => name.startsWith(`${PREFIX}edit/`) && edit.valid);
  const edits = own.map(([, { key, heading, value, revision, time }]) => ({ key, heading, value, revision, time }));
  const { assignment, question } = page;
  const text = JSON.stringify({ ...page.signature, assignment, question, marker, browser, edits });
  const stamp = new Date().toISOString().slice(5, 19).replace(/[-:]/g, "").replace("T", "-");
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  const download = `marks-${question}-${marker.replace(/[^\p{L}\p{N}]+/gu, "_")}-${stamp}.json`;
  element("a", { href, download }).click();
  for (const [name, edit] of own) keep(name, { ...edit, saved: true });
  showState();
  ui.progress.textContent = "Saved among your downloads. Put the file in marking/.";
}

// What is shown.

let share = [];
let current;
let offered = [];
let chosen = -1;
const sizes = new ResizeObserver(showMore);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showShare() {
  const [mine, markers] = ui.share.value.split("/").map(Number);
  share = page.answers.filter((answer) => answer.number % markers === mine % markers);
  ui.strip.replaceChildren(...share.map((answer) => element("i", { onclick: () => go(answer) })));
  ui.jump.replaceChildren(...share.map(() => element("option")));
  const last = share.find((answer) => answer.key === kept.get(`${PREFIX}at`));
  go(last ?? share.find((answer) => stateOf(answer) !== "done") ?? share[0]);
}

function go(answer, focus = true) {
  current = answer;
  ui.verdict.inert = !answer;
  if (!answer) {
    ui.answer.replaceChildren(element("p", { className: "absent" }, "There are no answers here."));
    return;
  }
  keep(`${PREFIX}at`, answer.key);
  showAnswer();
  showFields();
  if (focus) {
    ui.mark.focus({ preventScroll: true });
    ui.mark.select();
  }
  ui.answer.scrollTo(0, 0);
  const top = ui.jump.parentElement.getBoundingClientRect().top;
  if (top < 0) scrollBy(0, top);
}

function showAnswer() {
  if (ui.typed.checked) ui.answer.replaceChildren(element("pre", {}, current.text));
  else ui.answer.innerHTML = current.html; // sanitised by reports/typesetting.py
  sizes.disconnect();
  for (const one of [ui.answer, ...ui.answer.children]) sizes.observe(one);
}

function showMore() {
  const { scrollHeight, scrollTop, clientHeight } = ui.answer;
  ui.verdict.classList.toggle("more", scrollHeight - scrollTop - clientHeight > 30);
}

function showFields() {
  for (const heading of HEADINGS) ui[heading].value = valueOf(current, heading);
  showState();
  showEarlier();
}

function showState() {
  const states = share.map(stateOf);
  share.forEach((answer, index) => {
    ui.strip.children[index].className = answer === current ? "here" : states[index];
    const about = { done: valueOf(answer, "mark") || "settled", open: "to mark", disputed: "conflict" };
    const text = `${ui.names.checked ? answer.name : `Answer ${answer.number}`}: ${about[states[index]]}`;
    if (ui.jump.options[index].text !== text) ui.jump.options[index].text = text;
  });
  const at = (ui.jump.selectedIndex = share.indexOf(current));
  ui.previous.disabled = at <= 0;
  ui.next.disabled = at === share.length - 1;
  const count = (state) => states.filter((one) => one === state).length;
  const [conflicts, due] = [count("disputed"), unsaved().length];
  const words = [`${count("done")} of ${share.length} marked`];
  words.push(conflicts && `${conflicts} in conflict`, due && `${due} not yet in a file`);
  ui.progress.textContent = words.filter(Boolean).join(" · ");
  ui.save.classList.toggle("due", due > 0);
  if (current) ui.notices.replaceChildren(...notices(due && count("done") === share.length));
}

function* notices(finished) {
  const notice = (...children) => element("p", { className: "notice" }, ...children);
  const wrong = ui.mark.value.trim() !== "" && !isMark(ui.mark.value);
  ui.mark.setAttribute("aria-invalid", wrong);
  if (forgetful) yield notice("This browser is not keeping your work. Save the marks before you close the tab.");
  if (wrong) yield notice(`The mark must be a number from 0 to ${page.points}.`);
  if (current.note) yield notice(current.note);
  for (const heading of HEADINGS) {
    const others = current.said[heading].filter(({ value }) => value !== valueOf(current, heading));
    const choices = others.map(({ value, by }) =>
      element("button", { onclick: () => (edit(heading, value), go(current)) }, `${value} (${by})`),
    );
    if (disputed(current, heading)) yield notice(`Markers disagree. Type the ${heading} that counts, or choose:`, ...choices);
    else if (others.length) yield notice(`The ${heading} when this page was made:`, ...choices);
  }
  if (finished) yield notice("All are marked.", element("button", { onclick: save }, "Save them now"));
}

/** The lines of other answers' comments that hold the words being typed, commonest first. */
function showEarlier() {
  const marks = new Map();
  for (const answer of page.answers.filter((answer) => answer !== current)) {
    for (const line of valueOf(answer, "comment").split("\n").map((line) => line.trim())) {
      if (line) marks.set(line, [...(marks.get(line) ?? []), valueOf(answer, "mark")]);
    }
  }
  const lines = ui.comment.value.split("\n");
  const words = marks.has(lines.at(-1)) ? [] : lines.at(-1).toLowerCase().split(/\s+/);
  offered = [...marks]
    .filter(([line]) => !lines.includes(line) && words.every((word) => line.toLowerCase().includes(word)))
    .sort(([, one], [, other]) => other.length - one.length)
    .map(([line, given]) => ({ line, uses: given.length, mark: new Set(given).size === 1 ? given[0] : "", adds: !words.length }));
  chosen = -1;
  const buttons = offered.map((one) => {
    const about = element("small", {}, `${one.mark && `mark ${one.mark} · `}used ${one.uses}×`);
    return element("button", { tabIndex: -1, onclick: () => reuse(one) }, element("span", {}, one.line), about);
  });
  const none = marks.size ? "No other has these words." : "Each line that you write will be offered here.";
  ui.earlier.replaceChildren(...(buttons.length ? buttons : [element("p", { className: "absent" }, none)]));
}

function reuse({ line, mark, adds }) {
  const lines = ui.comment.value.split("\n");
  edit("comment", [...(adds ? lines : lines.slice(0, -1)), line].join("\n"));
  if (!ui.mark.value && isMark(mark)) edit("mark", mark);
  showFields();
  ui.comment.focus();
}

function choose(index) {
  ui.earlier.children[chosen]?.classList.remove("chosen");
  chosen = Math.min(index, offered.length - 1);
  ui.earlier.children[chosen]?.classList.add("chosen");
  ui.earlier.children[chosen]?.scrollIntoView({ block: "nearest" });
}

function step(by) {
  go(share[share.indexOf(current) + by] ?? current);
}

function onward() {
  if (ui.mark.getAttribute("aria-invalid") === "true") return ui.mark.focus();
  const at = share.indexOf(current);
  const rest = [...share.slice(at + 1), ...share.slice(0, at + 1)];
  go(rest.find((answer) => stateOf(answer) !== "done") ?? share[at + 1] ?? current);
}

// What the keys and the pointer do.

function actionFor({ key, target, shiftKey }) {
  const inComment = target === ui.comment;
  const atEnd = !ui.comment.value.slice(ui.comment.selectionEnd).includes("\n");
  const turn = { PageDown: 1, PageUp: -1 }[key];
  if (turn) return () => ui.answer.scrollBy(0, turn * 0.8 * ui.answer.clientHeight);
  if (key === "Enter" && !shiftKey) return inComment && chosen >= 0 ? () => reuse(offered[chosen]) : onward;
  if (!inComment) return { ArrowDown: () => step(1), ArrowUp: () => step(-1) }[key];
  if (key === "ArrowDown" && atEnd && offered.length) return () => choose(chosen + 1);
  if (chosen >= 0) return { ArrowUp: () => choose(chosen - 1), Escape: () => choose(-1) }[key];
}

for (const heading of HEADINGS) {
  ui[heading].oninput = () => {
    edit(heading, ui[heading].value);
    showState();
    showEarlier();
  };
  ui[heading].onfocus = () => {
    ui.arrows.textContent = heading === "mark" ? "other answers" : "earlier comments";
  };
  ui[heading].onkeydown = (event) => {
    const action = !event.isComposing && actionFor(event);
    if (action) event.preventDefault(), action();
  };
}
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") event.preventDefault(), save();
});
addEventListener("storage", ({ key }) => {
  reread();
  if (current && key?.startsWith(`${PREFIX}edit/`)) showFields();
});
addEventListener("beforeunload", (event) => forgetful && unsaved().length && event.preventDefault());
ui.marker.oninput = () => keep("coursekit/marker", ui.marker.value);
ui.marker.onkeydown = (event) => {
  if (event.key !== "Enter") return;
  go(current);
  if (ui.marker.ariaInvalid === "true") save();
};
ui.share.onchange = () => (keep(`${PREFIX}share`, ui.share.value), showShare());
ui.jump.onchange = () => go(share[ui.jump.selectedIndex], false);
ui.answer.onclick = ({ target }) => target.localName === "img" && target.classList.toggle("whole");
ui.answer.onscroll = showMore;
ui.previous.onclick = () => step(-1);
ui.next.onclick = () => step(1);
ui.names.onchange = showState;
ui.typed.onchange = () => current && showAnswer();
ui.folded.onchange = () => keep(`${PREFIX}folded`, ui.folded.checked);
ui.onward.onclick = onward;
ui.save.onclick = save;
for (const details of [ui.asked, ui.scheme].filter(Boolean)) {
  details.open = kept.get(PREFIX + details.id) ?? details.open;
  details.ontoggle = () => keep(PREFIX + details.id, details.open);
}

ui.marker.value = kept.get("coursekit/marker") ?? "";
ui.folded.checked = kept.get(`${PREFIX}folded`) ?? false;
ui.folding.hidden = !page.answers.some((answer) => answer.html.includes('<div class="outputs">'));
ui.share.value = kept.get(`${PREFIX}share`) ?? "1/1";
showShare();
