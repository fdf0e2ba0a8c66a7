/** What to do about a contact. */

import { core } from "./core.js";
import type { Contact, Vec2 } from "./types.js";
import * as wasm from "./wasm/core.js";
import * as decode from "./wire/decode.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";

const twoVectors = (from: decode.Cursor) => decode.list(decode.vec2)(from) as [Vec2, Vec2];

/** The moves for A and B that together end a contact. An inverse mass of 0 is immovable. */
export function pushApart(contact: Contact, inverseMasses: readonly [number, number]): [Vec2, Vec2] {
  const sent = send(["contact", encode.contact, contact], ["inverseMasses", encode.two(encode.length), inverseMasses]);
  return core.ask(twoVectors, () => wasm.push_apart(sent));
}

/** The minimum translation vector for A: add it to A's centre to move A out of B. */
export function mtvForA(contact: Contact): Vec2 {
  const { x, y } = mtvForB(contact);
  return { x: 0 - x, y: 0 - y };
}

/** The minimum translation vector for B: add it to B's centre to move B out of A. */
export function mtvForB(contact: Contact): Vec2 {
  send(["contact", encode.contact, contact]);
  return { x: contact.normal.x * contact.depth, y: contact.normal.y * contact.depth };
}

/** The velocities of A and B after they hit across the unit `normal`, which points from A to B. */
export function rebound(
  velocities: readonly [Vec2, Vec2],
  normal: Vec2,
  inverseMasses: readonly [number, number],
  restitution: number,
): [Vec2, Vec2] {
  const sent = send(
    ["velocities", encode.two(encode.vec2), velocities],
    ["normal", encode.vec2, normal],
    ["inverseMasses", encode.two(encode.length), inverseMasses],
    ["restitution", encode.restitution, restitution],
  );
  return core.ask(twoVectors, () => wasm.rebound(sent));
}

/** `velocity` less the part that enters a fixed surface. The unit `normal` points at the surface. */
export function slide(velocity: Vec2, normal: Vec2): Vec2 {
  return bounce(velocity, normal, 0);
}

/** As {@link slide}, but the entering part comes back, scaled by `restitution`. */
export function bounce(velocity: Vec2, normal: Vec2, restitution: number): Vec2 {
  const sent = send(
    ["velocity", encode.vec2, velocity],
    ["normal", encode.vec2, normal],
    ["restitution", encode.restitution, restitution],
  );
  return core.ask(decode.vec2, () => wasm.bounce(sent));
}
