// Draws on a canvas through a view. Points are in the map's layout, and widths are in pixels.
// On a map that wraps, each copy of a shape that is in view is drawn.

import { around, moved, widen } from "../geometry/grid.js";

/**
 * @import {Hex} from "../geometry/coords.js"
 * @import {Grid, Point} from "../geometry/grid.js"
 * @import {View} from "../geometry/view.js"
 *
 * @typedef {{kind: "line", from: Point, to: Point}} Line
 * @typedef {{kind: "arc", from: Point, to: Point, center: Point, radius: number, sweep: number}} Arc
 * @typedef {Line | Arc} Piece
 */

/** The tools' colours. Like the map's, they are the same in the light and dark themes. */
export const INK = {
  white: "#ffffff",
  dark: "#101828",
  casing: "#101828a0",
  dimming: "#04143c",
  own: "#6d4aff",
  aim: "#ffc83d",
  good: "#2fd48a",
  bad: "#ff4d5e",
  smoke: "#aab2c2",
};

/** Below this zoom a spotlight dims the rest of the map less, so that the whole map stays clear. */
const FULL_DIMMING_ZOOM = 10;
const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", sans-serif';

/**
 * The farthest that an arc strays from its nearer end, or a little more.
 * @param {Arc} arc
 */
function bulgeOf({ radius, sweep }) {
  return (radius * Math.abs(sweep) * Math.PI) / 360;
}

export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {Grid} grid
   */
  constructor(context, view, grid) {
    this.context = context;
    this.view = view;
    this.grid = grid;
    /** Pixels from one hex to the next. */
    this.zoom = view.scale * grid.unit;
    this.visible = widen(view.rect, grid.extent);
    context.lineCap = context.lineJoin = "round";
    context.textAlign = "center";
    context.textBaseline = "middle";
  }

  /**
   * A share of a hex's width in pixels, clamped so that it is readable at every zoom.
   * @param {number} share
   * @param {number} least
   * @param {number} most
   */
  size(share, least, most) {
    return Math.min(Math.max(share * this.zoom, least), most);
  }

  /**
   * Where the copies of a point are on the screen: nowhere, if none is in view.
   * @param {Point} point
   */
  pixelsOf(point) {
    const shifts = this.grid.shifts([...point, ...point], this.visible);
    return shifts.map((shift) => this.view.toScreen(moved(point, shift)));
  }

  /**
   * @param {Point[]} points
   * @param {Path2D} [path] to add to
   * @param {boolean} [isClosed]
   */
  line(points, path = new Path2D(), isClosed = false) {
    if (points.length === 0) return path;
    for (const shift of this.grid.shifts(around(points, 0), this.visible)) {
      points.forEach((point, i) => {
        const [x, y] = this.view.toScreen(moved(point, shift));
        if (i === 0) path.moveTo(x, y);
        else path.lineTo(x, y);
      });
      if (isClosed) path.closePath();
    }
    return path;
  }

  /** @param {Point[][]} rings */
  rings(rings) {
    const path = new Path2D();
    for (const ring of rings) this.line(ring, path, true);
    return path;
  }

  /**
   * @param {Hex[]} hexes
   * @param {number} [size] in hexes across, where each stands for those around it
   */
  hexes(hexes, size = 1) {
    const { grid, view } = this;
    const path = new Path2D();
    const corners = grid.corners.map((corner) => corner.map((each) => each * size * view.scale));
    for (const [x, y] of hexes.flatMap((hex) => this.pixelsOf(grid.center(hex)))) {
      // Going back to the start by hand is much faster than closing each of many subpaths.
      path.moveTo(x + corners[5][0], y + corners[5][1]);
      for (const [dx, dy] of corners) path.lineTo(x + dx, y + dy);
    }
    return path;
  }

  /**
   * @param {Piece[]} pieces as `road-curve` gives them
   * @param {Path2D} [path] to add to
   */
  curve(pieces, path = new Path2D()) {
    if (pieces.length === 0) return path;
    const ends = pieces.flatMap(({ from, to }) => [from, to]);
    const bulge = pieces.reduce(
      (most, piece) => Math.max(most, piece.kind === "arc" ? bulgeOf(piece) : 0),
      0,
    );
    for (const shift of this.grid.shifts(around(ends, bulge), this.visible))
      this.#addCurve(pieces, shift, path);
    return path;
  }

  /**
   * @param {Piece[]} pieces
   * @param {Point} shift
   * @param {Path2D} path
   */
  #addCurve(pieces, shift, path) {
    const [fromX, fromY] = this.view.toScreen(moved(pieces[0].from, shift));
    path.moveTo(fromX, fromY);
    for (const piece of pieces) {
      const [x, y] = this.view.toScreen(
        moved(piece.kind === "arc" ? piece.center : piece.to, shift),
      );
      if (piece.kind === "arc") {
        const start = Math.atan2(piece.from[1] - piece.center[1], piece.from[0] - piece.center[0]);
        const end = start - (piece.sweep * Math.PI) / 180;
        path.arc(x, y, piece.radius * this.view.scale, start, end, piece.sweep > 0);
      } else {
        path.lineTo(x, y);
      }
    }
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {number} head its length
   * @param {Path2D} [path] to add to
   */
  arrow(from, to, head, path = new Path2D()) {
    const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const length = head / this.view.scale;
    /** @param {number} turn */
    const barb = (turn) => [
      to[0] - length * Math.cos(heading + turn),
      to[1] - length * Math.sin(heading + turn),
    ];
    return this.line([barb(0.6), to, barb(-0.6)], this.line([from, to], path));
  }

  /**
   * @param {Path2D} path
   * @param {string} color
   * @param {number} width
   * @param {number[]} [dashes]
   */
  stroke(path, color, width, dashes = []) {
    this.context.strokeStyle = color;
    this.context.lineWidth = width;
    this.context.setLineDash(dashes);
    this.context.stroke(path);
    this.context.setLineDash([]);
  }

  /**
   * A stroke with a dark rim, which shows on any terrain.
   * @param {Path2D} path
   * @param {string} color
   * @param {number} width
   * @param {number[]} [dashes]
   */
  outlinedStroke(path, color, width, dashes) {
    this.stroke(path, INK.casing, width + 2.5, dashes);
    this.stroke(path, color, width, dashes);
  }

  /**
   * @param {Path2D} path
   * @param {string} color
   * @param {number} [opacity]
   */
  fill(path, color, opacity = 1) {
    this.context.globalAlpha = opacity;
    this.context.fillStyle = color;
    this.context.fill(path, "evenodd");
    this.context.globalAlpha = 1;
  }

  /**
   * Outlines a region, and darkens everything else.
   * @param {Point[][]} rings as `outline` gives them
   * @param {number} darkness
   */
  spotlight(rings, darkness) {
    const region = this.rings(rings);
    const outside = new Path2D(region);
    outside.rect(0, 0, this.view.width, this.view.height);
    this.fill(outside, INK.dimming, darkness * Math.min(this.zoom / FULL_DIMMING_ZOOM, 1));
    this.stroke(region, "#10182848", this.size(0.2, 2, 7));
    this.stroke(region, INK.white, this.size(0.075, 1, 3));
  }

  /**
   * @param {Point} point
   * @param {number} radius
   */
  circle(point, radius) {
    const path = new Path2D();
    for (const shift of this.grid.shifts(around([point], radius / this.view.scale), this.visible)) {
      const [x, y] = this.view.toScreen(moved(point, shift));
      path.moveTo(x + radius, y);
      path.arc(x, y, radius, 0, 2 * Math.PI);
    }
    return path;
  }

  /**
   * @param {Point} point
   * @param {number} radius
   * @param {string} color
   */
  dot(point, radius, color) {
    const rim = Math.max(radius / 5, 1.5);
    this.fill(this.circle(point, radius + rim + 1.2), INK.dark, 0.45);
    this.fill(this.circle(point, radius + rim), INK.white);
    this.fill(this.circle(point, radius), color);
  }

  /** @param {number} size */
  setFont(size) {
    this.context.font = `600 ${size}px ${FONT}`;
  }

  /**
   * Draws text in the font that was last set.
   * @param {Point} pixel
   * @param {string} text
   * @param {string} color
   * @param {string} [halo]
   */
  text([x, y], text, color, halo) {
    if (halo) {
      this.context.strokeStyle = halo;
      this.context.lineWidth = 3.5;
      this.context.strokeText(text, x, y);
    }
    this.context.fillStyle = color;
    this.context.fillText(text, x, y);
  }

  /**
   * A label that floats above a point.
   * @param {Point} point
   * @param {string} text
   */
  tag(point, text) {
    this.setFont(12);
    for (const [x, below] of this.pixelsOf(point)) {
      const y = below - this.size(0.3, 7, 15) - 18;
      const width = this.context.measureText(text).width + 16;
      const bubble = new Path2D(`M${x - 5} ${y + 11}l5 5l5-5z`);
      bubble.roundRect(x - width / 2, y - 11, width, 22, 7);
      this.fill(bubble, INK.dark);
      this.text([x, y + 0.5], text, INK.white);
    }
  }
}
