// Draws frames on a canvas the size of the viewport. Only the rows in view and the frames wide
// enough to see are drawn, so the cost follows the pixels and not the profile.

const ROW_HEIGHT = 20;
const NARROWEST_FRAME = 0.75;
const NARROWEST_LABEL = 28;
const LABEL_PADDING = 5;
/** After this long spent finding children, the rest waits for the next animation frame. */
const BUDGET_MILLIS = 25;

export class Chart {
  #viewport;
  #canvas;
  #context;
  #painter;
  #isScheduled = false;
  /** What was last drawn, for hit tests: {frame, x, y, width}. */
  #boxes = [];

  /** `painter` has `label(frame)`, `colour(frame)` and `isDimmed(frame)`. */
  constructor(viewport, canvas, painter) {
    this.#viewport = viewport;
    this.#canvas = canvas;
    this.#context = canvas.getContext("2d");
    this.#painter = painter;
    viewport.addEventListener("scroll", () => this.invalidate());
    new ResizeObserver(() => this.invalidate()).observe(viewport);
  }

  show(root, depth) {
    this.#canvas.parentElement.style.height = `${(depth + 2) * ROW_HEIGHT}px`;
    this.zoom(root);
  }

  /** Gives `frame` the whole width, and scrolls to it if it is out of view. */
  zoom(frame) {
    this.focus = frame;
    const { scrollTop, clientHeight } = this.#viewport;
    const top = frame.depth * ROW_HEIGHT;
    if (top < scrollTop || top + 2 * ROW_HEIGHT > scrollTop + clientHeight)
      this.#viewport.scrollTop = top - clientHeight / 2;
    this.invalidate();
  }

  frameAt({ offsetX, offsetY }) {
    const isHit = ({ x, y, width }) =>
      offsetX >= x && offsetX < x + width && offsetY >= y && offsetY < y + ROW_HEIGHT;
    return this.#boxes.find(isHit)?.frame;
  }

  invalidate() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame(() => {
      this.#isScheduled = false;
      this.#layOut();
      this.#paint();
    });
  }

  #layOut() {
    const { scrollTop, clientWidth, clientHeight } = this.#viewport;
    const deadline = performance.now() + BUDGET_MILLIS;
    this.#boxes = [];
    const place = (frame, x, width, isCaller) => {
      const y = frame.depth * ROW_HEIGHT - scrollTop;
      if (y > -ROW_HEIGHT && y < clientHeight) this.#boxes.push({ frame, x, y, width, isCaller });
      return y + ROW_HEIGHT < clientHeight;
    };
    for (let frame = this.focus.parent; frame; frame = frame.parent)
      place(frame, 0, clientWidth, true);

    const scale = clientWidth / this.focus.weight;
    const pending = this.focus.weight > 0 ? [[this.focus, 0]] : [];
    while (pending.length > 0) {
      const [frame, x] = pending.pop();
      if (!place(frame, x, frame.weight * scale, false)) continue;
      if (!frame.isExpanded && performance.now() > deadline) {
        this.invalidate();
        continue;
      }
      this.#placeChildren(frame, x, scale, pending);
    }
  }

  #placeChildren(frame, x, scale, pending) {
    for (const child of frame.children) {
      if (child.weight * scale < NARROWEST_FRAME) break;
      pending.push([child, x]);
      x += child.weight * scale;
    }
  }

  #paint() {
    const { clientWidth, clientHeight } = this.#viewport;
    const context = this.#context;
    Object.assign(this.#canvas.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
    this.#canvas.width = clientWidth * devicePixelRatio;
    this.#canvas.height = clientHeight * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "12px system-ui, sans-serif";
    context.textBaseline = "middle";
    const pageInk = getComputedStyle(this.#canvas).color;

    for (const { frame, x, y, width, isCaller } of this.#boxes) {
      const isFaded = isCaller || this.#painter.isDimmed(frame);
      context.globalAlpha = isFaded ? 0.25 : 1;
      context.fillStyle = this.#painter.colour(frame);
      context.fillRect(x, y, width > 3 ? width - 1 : width, ROW_HEIGHT - 1);
      if (width < NARROWEST_LABEL) continue;
      context.globalAlpha = isFaded ? 0.65 : 1;
      context.fillStyle = isFaded ? pageInk : "#1c2128";
      const label = this.#fit(this.#painter.label(frame), width - 2 * LABEL_PADDING);
      context.fillText(label, x + LABEL_PADDING, y + ROW_HEIGHT / 2);
    }
  }

  #fit(text, room) {
    const widthOf = (part) => this.#context.measureText(part).width;
    const whole = widthOf(text);
    if (whole <= room) return text;
    let length = Math.floor((text.length * room) / whole);
    while (length > 0 && widthOf(`${text.slice(0, length)}…`) > room) length--;
    return length > 0 ? `${text.slice(0, length)}…` : "";
  }
}
