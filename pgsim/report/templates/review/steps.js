// Stepping through the game, by keys, buttons, the chart and the list of mistakes.

const mistakeButtons = [...document.querySelectorAll(".mistake")];
const mistakeFrames = game.mistakes.map(({ at }) => at).sort((a, b) => a - b);
let present = 0;

// The frame to which each action leads; none if it has nowhere to go.
const ACTIONS = {
  start: () => (present > 0 ? 0 : undefined),
  end: () => (present < LAST ? LAST : undefined),
  previousMove: () => (present > 0 ? present - 1 : undefined),
  nextMove: () => (present < LAST ? present + 1 : undefined),
  previousRound: () => openings.findLast((at) => at < present),
  nextRound: () => [...openings, LAST].find((at) => at > present),
  previousMistake: () => mistakeFrames.findLast((at) => at < present),
  nextMistake: () => mistakeFrames.find((at) => at > present),
};
const KEYS = {
  Home: "start",
  End: "end",
  ArrowLeft: "previousMove",
  ArrowRight: "nextMove",
  ArrowUp: "previousRound",
  ArrowDown: "nextRound",
  PageUp: "previousRound",
  PageDown: "nextRound",
  p: "previousMistake",
  n: "nextMistake",
};

const anchor = (frame) => `#round-${frame.round}-move-${frame.move}`;
const linkedFrame = () => Math.max(frames.findIndex((frame) => anchor(frame) === location.hash), 0);

function show(at) {
  const housesBefore = frames[present].built;
  present = Math.min(Math.max(at, 0), LAST);
  const frame = frames[present];
  showChances(present);
  showHouses(frame);
  showMarket(frame);
  showFuel(frame);
  showCompanies(frame, frames[present - 1] ?? frame);
  showWords(frame);
  showMistake();
  if (frame.built !== housesBefore) centreOnLastHouse();
  for (const button of byId("buttons").children) button.disabled = ACTIONS[button.dataset.action]() === undefined;
}

// The address names the move, so that it can be bookmarked or reloaded.
let addressTimer;
function go(at) {
  if (at === undefined) return;
  show(at);
  clearTimeout(addressTimer); // browsers limit how often an address may change
  if (location.protocol === "about:") return; // embedded in a notebook
  addressTimer = setTimeout(() => history.replaceState(null, "", anchor(frames[present])), 300);
}

function showWords(frame) {
  const turn = frame.actor === null ? frame.task : `${game.names[frame.actor]} is to ${frame.task}.`;
  byId("where").textContent = `Round ${frame.round}, ${frame.move ? `move ${frame.move}` : "start"}`;
  byId("next").textContent = `Step ${frame.step}${frame.phase && `, ${frame.phase}`}. ${turn}`;
  byId("sentence").textContent = frame.text;
  byId("news").textContent = frame.news;
}

// A mistake is shown in the position in which it was chosen, and again once its first move is made.
function showMistake() {
  const found = [present, present - 1].map((frame) => game.mistakes.findIndex(({ at }) => at === frame));
  const index = found.find((each) => each >= 0);
  mistakeButtons.forEach((button, each) => button.setAttribute("aria-current", each === index));
  byId("verdict").hidden = index === undefined;
  if (index === undefined) return;
  const [button, { at, seat }] = [mistakeButtons[index], game.mistakes[index]];
  const part = (name) => button.querySelector(`.${name}`).textContent;
  const heading = `${at === present ? "Next comes mistake" : "Mistake"} ${index + 1}, by `;
  const words = ` (${part("cost")}). ${part("played")} `;
  byId("verdict").style.setProperty("--seat", game.colours[seat]);
  byId("verdict").replaceChildren(heading, named(seat), words, html("b", "", part("better")));
  revealInList(button);
}

// scrollIntoView would move the whole page as well.
function revealInList(button) {
  const list = button.closest("ol");
  const [item, view] = [button, list].map((element) => element.getBoundingClientRect());
  list.scrollBy(0, Math.min(item.top - view.top, 0) + Math.max(item.bottom - view.bottom, 0));
}

function onKey(event) {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(ACTIONS[action]());
}

function onChartClick(event) {
  const flag = event.target.closest(".flag");
  go(flag ? game.mistakes[flag.dataset.mistake].at : frameUnder(event));
}

function onMistakeClick(index) {
  go(game.mistakes[index].at);
  const boardIsBelow = byId("board").offsetTop > byId("mistakes").offsetTop + 1;
  if (boardIsBelow) byId("board").scrollIntoView({ behavior: "smooth" });
}

function onEnlarge() {
  byId("enlarge").setAttribute("aria-pressed", byId("board").classList.toggle("enlarged"));
  centreOnLastHouse();
}

function onResize() {
  drawChart();
  showChances(present);
}

addEventListener("keydown", onKey);
addEventListener("hashchange", () => show(linkedFrame()));
byId("chart").addEventListener("click", onChartClick);
byId("chart").addEventListener("pointermove", (event) => event.buttons && go(frameUnder(event)));
byId("enlarge").addEventListener("click", onEnlarge);
mistakeButtons.forEach((button, index) => button.addEventListener("click", () => onMistakeClick(index)));
for (const button of byId("buttons").children) {
  button.addEventListener("click", () => go(ACTIONS[button.dataset.action]()));
}

drawBoard();
drawChart();
show(linkedFrame());
new ResizeObserver(onResize).observe(byId("chart"));
