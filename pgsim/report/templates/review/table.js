// What lies beside the board: the plant market, the fuel markets and the companies.

function plantCard(card) {
  const [fuel, burns, powers] = game.plants[card];
  const figures = fuel === "mine" ? `mine, sells ${powers}` : `${burns || ""} ${fuel} → ${powers}`.trim();
  return html("span", `plant ${fuel}`, html("b", "", card), " ", html("span", "", figures));
}

function marketCard(card, frame) {
  const element = plantCard(card);
  element.classList.toggle("lot", card === frame.auction?.[0]);
  if (card === frame.token?.[0]) {
    const token = html("i", "token", `from ${frame.token[1]}`);
    token.title = "The discount token";
    element.firstChild.after(token);
  }
  return element;
}

function showMarket(frame) {
  const row = (label, kind, cards) => {
    const shown = cards.map((card) => marketCard(card, frame));
    return html("div", `row ${kind}`, html("span", "note", label), html("div", "cards", ...shown));
  };
  const future = frame.future.length ? [row("Future", "future", frame.future)] : [];
  byId("market").replaceChildren(row("On sale", "", frame.onSale), ...future);
  byId("auction").replaceChildren(...(frame.auction ? auctionWords(...frame.auction) : []));
}

function auctionWords(card, price, leader, bidders) {
  const lot = card in game.plants ? `plant ${card}` : `the ${card.replace("-", " ")}`;
  const bid = leader === null ? ["No bid yet"] : [named(leader), ` bids ${price}`];
  const rivals = bidders.filter((seat) => seat !== leader).map((seat) => game.names[seat]);
  return [...bid, ` for ${lot}. Still in: ${rivals.join(", ")}.`];
}

// Tokens lie on the dearest places of their track.
function fuelTrack(prices, tokens) {
  const groups = new Map(prices.map((price) => [price, []]));
  prices.forEach((price, place) => groups.get(price).push(place >= prices.length - tokens));
  const cells = [...groups].map(([price, places]) => {
    const bars = html("span", "places", ...places.map((full) => html("i", full ? "full" : "")));
    return html("span", places.includes(true) ? "price stocked" : "price", String(price), bars);
  });
  return html("span", "track", ...cells);
}

function fuelRows(frame, market) {
  return Object.entries(frame[market]).map(([fuel, [tokens, price]]) => {
    const words = tokens ? [`${tokens} ${fuel} from `, html("b", "", String(price))] : [`no ${fuel}`];
    const prices = game.tracks[market][fuel];
    const track = prices ? fuelTrack(prices, tokens) : html("span", "note", "A glut can make it cheaper.");
    return html("div", `fuel ${fuel}`, html("span", "", ...words), track);
  });
}

function showFuel(frame) {
  const [south, north] = ["fuel", "north"].map((market) => fuelRows(frame, market));
  const note = (text) => html("p", "note", text);
  const rows = north.length ? [note("South"), ...south, note("North"), ...north] : south;
  byId("fuel").replaceChildren(...rows, note(frame.fuelNotes));
}

function companyCard(seat, frame, before) {
  const own = (key) => frame[key + seat];
  const changed = (key) => (own(key) === before[key + seat] ? "" : "changed");
  const figure = (key) => html("span", "figure", `${key} `, html("b", `${key} ${changed(key)}`, String(own(key))));
  const who = named(seat);
  if (seat === frame.actor) who.append(" ", html("i", "token", "to move"));
  const stock = Object.entries(own("stock")).map(([fuel, tokens]) => `${tokens} ${fuel}`);
  const held = html("span", changed("stock"), `Fuel: ${stock.join(", ") || "none"}`);
  return html(
    "div",
    seat === frame.actor ? "company acting" : "company",
    html("p", "", who, ...["cash", "cities", "capacity"].map(figure)),
    html("div", "cards", ...own("plants").map(plantCard)),
    html("p", "note", held, html("span", "", `Can power ${own("fuelled")}`), ...own("promos").map((promo) => html("b", "", promo))),
  );
}

function trustCard(frame) {
  const houses = game.houses.slice(0, frame.built).filter(([, owner]) => owner === TRUST).length;
  const heading = html("p", "", named(TRUST), html("span", "figure", "cities ", html("b", "", String(houses))));
  return html("div", "company", heading, html("div", "cards", ...frame.trust.map(plantCard)));
}

// What differs from the frame `before` is highlighted.
function showCompanies(frame, before) {
  const cards = frame.order.map((seat) => companyCard(seat, frame, before));
  if (game.hasTrust) cards.splice(1, 0, trustCard(frame)); // it is always second
  byId("companies").replaceChildren(...cards);
}
