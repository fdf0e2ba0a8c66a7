/** Circles, capsules, segments and convex polygons. */

import type { Box, Hull, Outline, Vec2 } from "./types.js";
import { MAKINGS } from "./wire/choices.js";
import * as decode from "./wire/decode.js";
import * as encode from "./wire/encode.js";
import type { Module } from "./wire/module.js";

/** A box or a figure. Every question about two shapes takes any mix. */
export type Shape = Box | Figure;

type Argument = Parameters<typeof encode.send>[number];

/** @internal The modules that can make figures. Whichever has been loaded does. */
export const makers: [Module, (sent: Float64Array) => number][] = [];

function make(how: (typeof MAKINGS)[number], ...values: Argument[]): Figure {
  const sent = encode.send(["how", encode.oneOf(MAKINGS), how], ...values);
  const [module, call] = makers.find(([it]) => it.isLoaded) ?? (makers[0] as (typeof makers)[number]);
  return module.ask(decodeFigure, () => call(sent));
}

/**
 * A box, its frame, with an outline inside it. A figure never changes.
 *
 * Only an instance of this class is taken for one: a plain object with a `radius` is still a box.
 */
export class Figure {
  /** The box that places and turns the outline. */
  declare readonly frame: Readonly<Required<Box>>;
  declare readonly outline: "full" | "round" | Hull;
  /** Of a circle or a capsule, and otherwise 0. */
  declare readonly radius: number;
  declare readonly area: number;
  /** The world positions of the corners, of a capsule's two ends, or of a circle's centre. */
  declare readonly vertices: readonly Vec2[];

  /** An outline in a box. For a stored figure, give its `frame` and its `outline`. */
  constructor(frame: Box, outline: Outline = "full") {
    return make("framed", ["frame", encode.box, frame], ["outline", encode.outline, outline]);
  }

  static circle(center: Vec2, radius: number): Figure {
    return make("circle", ["center", encode.vec2, center], ["radius", encode.length, radius]);
  }

  /** All points within `radius` of the segment from `a` to `b`. */
  static capsule(a: Vec2, b: Vec2, radius: number): Figure {
    return make("capsule", ["a", encode.vec2, a], ["b", encode.vec2, b], ["radius", encode.length, radius]);
  }

  static segment(a: Vec2, b: Vec2): Figure {
    return make("segment", ["a", encode.vec2, a], ["b", encode.vec2, b]);
  }

  /** A convex polygon of up to eight corners, in either winding. For any other, see `splitPolygon` in `rectlide/world`. */
  static polygon(corners: readonly Vec2[]): Figure {
    return make("polygon", ["points", encode.list(encode.vec2), corners]);
  }

  translated(offset: Vec2): Figure {
    return make("translated", ["figure", encodeShape, this], ["offset", encode.vec2, offset]);
  }

  /** Turned about the centre of its frame, from +x towards +y. */
  rotated(radians: number): Figure {
    return make("rotated", ["figure", encodeShape, this], ["radians", encode.number, radians]);
  }
}

/** @internal */
export const encodeShape: encode.Encoder = (out, value, name) => {
  const isFigure = value instanceof Figure;
  encode.box(out, isFigure ? value.frame : value, name);
  encode.outline(out, isFigure ? value.outline : "full", name);
};

/** @internal */
export const decodeFigure: decode.Decoder<Figure> = (from) => {
  const [frame, exact] = [decode.box(from), decode.numbers(from)];
  const fields = {
    frame: Object.freeze(exact.length ? { ...frame, exact } : frame),
    outline: decode.outline(from),
    radius: decode.number(from),
    area: decode.number(from),
    vertices: decode.list(decode.vec2)(from),
  };
  return Object.freeze(Object.assign(Object.create(Figure.prototype) as Figure, fields));
};
