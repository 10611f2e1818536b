// The game's data, and the makers of elements. Text only ever enters the page as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("data").textContent);
const TRUST = game.markers.length - 1;

// The file holds each frame as its differences from the one before.
const frames = [];
for (const change of game.changes) frames.push({ ...frames.at(-1), ...change });
const LAST = frames.length - 1;
const openings = frames.flatMap((frame, at) => (frame.move ? [] : [at]));

function html(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...children);
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function marker(owner, x = 0, y = 0, scale = 1) {
  const transform = `translate(${x} ${y}) scale(${scale})`;
  return svg("path", { d: game.markers[owner], fill: game.colours[owner], transform });
}

// An owner's marker and name, for running text.
function named(owner) {
  const icon = svg("svg", { class: "marker", viewBox: "-7 -7 14 14", "aria-hidden": true }, marker(owner));
  return html("span", "who", icon, " ", html("bdi", "", game.names[owner] ?? "The Trust"));
}
