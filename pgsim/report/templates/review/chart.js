// Each seat's chances through the game, with the rounds, the mistakes and a cursor.

const MARGIN = { left: 34, right: 10, top: 10, bottom: 18 };
const MARKER_GAP = 90; // pixels along a line
const chart = { width: 0, height: 0, cursor: null };

const chartX = (at) => MARGIN.left + ((chart.width - MARGIN.left - MARGIN.right) * at) / (LAST || 1);
const chartY = (share) => MARGIN.top + (chart.height - MARGIN.top - MARGIN.bottom) * (1 - share / 100);

// The latest [frame, share, low, high] of a seat, if it has one yet.
const chanceAt = (seat, at) => game.chances[seat].findLast(([frame]) => frame <= at);

function frameUnder(event) {
  const x = event.clientX - byId("chart").getBoundingClientRect().left;
  return Math.round(((x - MARGIN.left) / (chart.width - MARGIN.left - MARGIN.right)) * LAST);
}

// It is drawn in pixels, so that its text has one size at every width.
function drawChart() {
  const { width, height } = byId("chart").getBoundingClientRect();
  Object.assign(chart, { width, height });
  chart.cursor = svg("line", { id: "cursor", y1: 0, y2: chartY(0), stroke: "#222", "stroke-width": 1.5 });
  const flags = game.mistakes.map(mistakeFlag).reverse(); // the worst lies on top
  const lines = game.chances.flatMap(seatLine);
  byId("chart").replaceChildren(...roundBands(), ...gridLines(), ...lines, chart.cursor, ...flags);
}

function roundBands() {
  let free = 0; // where the next label has room
  return openings.flatMap((at, index) => {
    const x = chartX(at);
    const size = { width: chartX(openings[index + 1] ?? LAST) - x, height: chartY(0) - chartY(100) };
    const band = svg("rect", { x, y: chartY(100), ...size, fill: index % 2 ? "#f1f1f1" : "#fcfcfc" });
    if (x < free) return [band];
    const label = chart.width > 600 && size.width > 52 && !index ? "Round 1" : String(index + 1);
    free = x + 7 * label.length + 4;
    return [band, svg("text", { x: x + 1, y: chart.height - 4 }, label)];
  });
}

function gridLines() {
  return [0, 25, 50, 75, 100].flatMap((share) => {
    const y = chartY(share);
    const line = svg("line", { x1: chartX(0), x2: chart.width - MARGIN.right, y1: y, y2: y, stroke: "#ddd" });
    return [line, svg("text", { x: MARGIN.left - 4, y: y + 4, "text-anchor": "end" }, `${share}%`)];
  });
}

function seatLine(rows, seat) {
  const points = (column) => rows.map((row) => `${chartX(row[0])},${chartY(row[column])}`);
  const colour = game.colours[seat];
  const band = svg("polygon", { points: [...points(2), ...points(3).reverse()], fill: colour, opacity: 0.15 });
  const line = svg("polyline", { points: points(1), fill: "none", stroke: colour, "stroke-width": 1.7 });
  let free = MARGIN.left + (MARKER_GAP * seat) / game.names.length; // staggered, so that none hides another
  const markers = rows.flatMap(([at, share]) => {
    if (chartX(at) < free) return [];
    free = chartX(at) + MARKER_GAP;
    return [marker(seat, chartX(at), chartY(share), 0.7)];
  });
  return [band, line, ...markers];
}

function mistakeFlag({ at, seat }, index) {
  const share = chanceAt(seat, at)?.[1] ?? 100 / game.names.length;
  return svg(
    "g",
    { class: "flag", "data-mistake": index, transform: `translate(${chartX(at)} ${chartY(share)})` },
    svg("circle", { r: 8.5, fill: "#fff", stroke: game.colours[seat], "stroke-width": 2 }),
    svg("text", { y: 4 }, String(index + 1)),
  );
}

function showChances(at) {
  for (const end of ["x1", "x2"]) chart.cursor.setAttribute(end, chartX(at));
  const items = game.names.map((_, seat) => {
    const chance = chanceAt(seat, at);
    const item = html("li", "", named(seat), " ", html("b", "", chance ? `${Math.round(chance[1])}%` : "–"));
    if (chance) item.title = `95% confidence interval: ${chance[2]}% to ${chance[3]}%`;
    return item;
  });
  byId("legend").replaceChildren(...items);
}
