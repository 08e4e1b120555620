"use strict";
// Filters and the timeline. Without scripts, the list still works.
const LEVELS = ["urgent", "risk", "distress"];
const MOST_BARS = 48;
// Each unit is a prefix of an ISO time, with the step to the next.
const UNITS = [
  ["hour", 13, (at) => at.setUTCHours(at.getUTCHours() + 1)],
  ["day", 10, (at) => at.setUTCDate(at.getUTCDate() + 1)],
  ["month", 7, (at) => at.setUTCMonth(at.getUTCMonth() + 1)],
  ["year", 4, (at) => at.setUTCFullYear(at.getUTCFullYear() + 1)],
];

const $ = (id) => document.getElementById(id);
const items = [...document.querySelectorAll("#findings > li")];
const times = items.map((item) => item.dataset.time).filter(Boolean).sort();
const spelled = (period) => (period.includes("T") ? `${period.replace("T", " ")}:00` : period);
let chosenPeriod = "";

function scale() {
  for (const [unit, length, step] of UNITS) {
    const first = times[0].slice(0, length);
    const at = new Date(`${first}${"0000-01-01T00:00Z".slice(length)}`);
    const periods = [first];
    while (periods.at(-1) < times.at(-1).slice(0, length) && periods.length <= MOST_BARS) {
      step(at);
      periods.push(at.toISOString().slice(0, length));
    }
    if (periods.length <= MOST_BARS) return { unit, length, periods };
  }
  return { unit: "year", length: 4, periods: [...new Set(times.map((time) => time.slice(0, 4)))] };
}

function drawTimeline(matching) {
  const { unit, length, periods } = scale();
  const levelsIn = new Map(periods.map((period) => [period, []]));
  for (const { dataset } of matching) levelsIn.get(dataset.time.slice(0, length))?.push(dataset.level);
  const tallest = Math.max(...[...levelsIn.values()].map((levels) => levels.length));
  $("bars").replaceChildren(...[...levelsIn].map(([period, levels]) => bar(period, levels, tallest)));
  const undated = matching.filter((item) => !item.dataset.time).length;
  $("timeline").firstElementChild.textContent =
    `Findings by ${unit}, up to ${tallest}` + (undated ? ` (${undated} undated)` : "");
  $("axis").firstElementChild.textContent = spelled(periods[0]);
  $("axis").lastElementChild.textContent = spelled(periods.at(-1));
  $("timeline").hidden = false;
}

function bar(period, levels, tallest) {
  const button = document.createElement("button");
  button.title = `${spelled(period)}: ${levels.length}`;
  button.value = period;
  button.disabled = !levels.length && period !== chosenPeriod;
  button.setAttribute("aria-pressed", period === chosenPeriod);
  for (const level of LEVELS.filter((level) => levels.includes(level))) {
    const part = button.appendChild(document.createElement("span"));
    part.className = level;
    part.style.height = `${(100 * levels.filter((other) => other === level).length) / tallest}%`;
  }
  button.onclick = () => {
    chosenPeriod = period === chosenPeriod ? "" : period;
    update();
    $("bars").querySelector(`[value="${period}"]`).focus();
  };
  return button;
}

function update() {
  const form = new FormData($("filters"));
  const [levels, source] = [form.getAll("level"), form.get("source")];
  const matching = items.filter(
    ({ dataset }) => levels.includes(dataset.level) && (!source || dataset.source === source),
  );
  const shown = new Set(matching.filter(({ dataset }) => dataset.time.startsWith(chosenPeriod)));
  for (const item of items) item.hidden = !shown.has(item);
  $("shown").textContent =
    `${shown.size} of ${items.length}, gravest first` + (chosenPeriod ? ` · ${spelled(chosenPeriod)}` : "");
  if (times.length) drawTimeline(matching);
}

if (items.length) {
  let revealed = false;
  $("reveal").onclick = () => {
    revealed = !revealed;
    for (const item of items) item.firstElementChild.open = revealed;
    $("reveal").textContent = revealed ? "Hide all words" : "Show all words";
  };
  $("filters").onchange = update;
  $("filters").hidden = $("reveal").hidden = false;
  update();
}
