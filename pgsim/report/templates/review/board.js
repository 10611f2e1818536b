// The board: regions, links and cities are drawn once, and the houses at every step.

const SPACE = 18; // the width of a house's space
const DROP = 7; // from a city's centre down to its spaces, which lie under its name
const ALONG = [0.5, 0.45, 0.55, 0.4, 0.6, 0.35, 0.65, 0.3, 0.7, 0.25, 0.75]; // places for a link's cost
const TINTS = new Map([
  ...["cyan", "green", "purple", "red", "blue", "orange"].map((name) => [name, name]),
  ["brown", "saddlebrown"],
  ["yellow", "gold"],
  ["pink", "deeppink"],
]);
const cities = new Map(game.board.cities.map(([name, label, x, y, spaces]) => [name, { label, x, y, spaces }]));
const houseLayer = svg("g", {});

// A region that is named after a colour has it. The others get those that are left.
function regionTints() {
  const names = game.board.regions.map(([name]) => name);
  const spare = [...TINTS].filter(([name]) => !names.includes(name)).map(([, tint]) => tint);
  return names.map((name, index) => TINTS.get(name) ?? spare[index % spare.length] ?? "grey");
}

function drawBoard() {
  const [width, height] = game.board.size;
  const tints = regionTints();
  const { regions, links } = game.board;
  byId("map").setAttribute("viewBox", `0 0 ${width} ${height}`);
  byId("map").style.setProperty("--width", `${width}px`);
  byId("map").append(
    ...regions.map(([, members], index) => regionPatch(members, tints[index])),
    ...links.map(([one, other]) => segment(one, other, { stroke: "#999", "stroke-width": 1.5 })),
    ...[...cities.values()].map(cityPlate),
    ...(game.board.tolls ? links.filter(([, , cost]) => cost) : links).map(linkCost),
    houseLayer,
  );
  byId("regions").append(...regions.map(([name], index) => regionKey(name, tints[index])));
}

function segment(one, other, attributes = {}) {
  const [from, to] = [cities.get(one), cities.get(other)];
  return svg("line", { x1: from.x, y1: from.y + DROP, x2: to.x, y2: to.y + DROP, ...attributes });
}

function regionPatch(members, tint) {
  const inside = game.board.links.filter(([one, other]) => members.includes(one) && members.includes(other));
  const pen = { stroke: tint, "stroke-width": 42, "stroke-linecap": "round", opacity: 0.13 };
  const ends = [...inside, ...members.map((city) => [city, city])];
  return svg("g", pen, ...ends.map(([one, other]) => segment(one, other)));
}

function regionKey(name, tint) {
  const swatch = html("span", "swatch");
  swatch.style.background = tint;
  return html("li", "", swatch, name);
}

// The boxes that a link's cost should not cover: a centre, and half the width and height.
const covered = [...cities.values()].flatMap(({ label, x, y, spaces }) => [
  { x, y: y - 11, across: 4 * label.length, down: 6 },
  { x, y: y + DROP, across: (SPACE * spaces.length) / 2 + 2, down: 10 },
]);

function overlap(one, other) {
  const across = one.across + other.across - Math.abs(one.x - other.x);
  const down = one.down + other.down - Math.abs(one.y - other.y);
  return Math.max(across, 0) * Math.max(down, 0);
}

// A cost goes where it covers least, and of such places nearest to the middle of its link.
function linkCost([one, other, cost]) {
  const [from, to] = [cities.get(one), cities.get(other)];
  const size = { across: 4 * String(cost).length + 1, down: 6 };
  const places = ALONG.map((share) => {
    const box = { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) + DROP, ...size };
    return { ...box, covers: covered.reduce((sum, each) => sum + overlap(box, each), 0) };
  });
  const best = places.reduce((least, place) => (place.covers < least.covers ? place : least));
  covered.push(best);
  return svg("text", { class: "fare", x: best.x, y: best.y + 4 }, String(cost));
}

function cityPlate({ label, x, y, spaces }) {
  const width = SPACE * spaces.length + 4;
  const plate = { x: x - width / 2, y: y + DROP - 10, width, height: 20, rx: 6, fill: "#fff", stroke: "#777" };
  return svg("g", {}, svg("rect", plate), svg("text", { class: "name", x, y: y - 7 }, label));
}

const spaceX = (city, index) => city.x + SPACE * (index - (city.spaces.length - 1) / 2);

function showHouses(frame) {
  const taken = new Map();
  const houses = game.houses.slice(0, frame.built).map(([name, owner]) => {
    const [city, index] = [cities.get(name), taken.get(name) ?? 0];
    taken.set(name, index + 1);
    return { owner, x: spaceX(city, index), y: city.y + DROP };
  });
  const prices = [...cities].flatMap(([name, city]) => openSpaces(city, taken.get(name) ?? 0, frame.step));
  const drawn = houses.map(({ owner, x, y }) => svg("g", { class: "house" }, marker(owner, x, y, 1.25)));
  // The Trust follows a player into a city at once, and the player's house is the one to notice.
  const last = houses.findLast(({ owner }) => owner !== TRUST) ?? houses.at(-1);
  const ring = last && { id: "ring", cx: last.x, cy: last.y, r: 12, fill: "none", stroke: "#222", "stroke-width": 2.5 };
  houseLayer.replaceChildren(...prices, ...drawn, ...(ring ? [svg("circle", ring)] : []));
}

function openSpaces(city, taken, step) {
  return city.spaces.flatMap(([cost, opens], index) => {
    const place = { class: "space", x: spaceX(city, index), y: city.y + DROP + 3.5 };
    return index >= taken && opens <= step ? [svg("text", place, String(cost))] : [];
  });
}

// An enlarged board scrolls in its window.
function centreOnLastHouse() {
  if (!byId("ring")) return;
  const [ring, view] = [byId("ring"), byId("window")].map((element) => element.getBoundingClientRect());
  byId("window").scrollBy(ring.x - view.x - view.width / 2, ring.y - view.y - view.height / 2);
}
