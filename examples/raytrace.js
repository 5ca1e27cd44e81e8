// A small ray tracer. It draws three spheres on a chequered floor, as text.
// usage: utils/run examples/raytrace.js [RAYS_PER_CHARACTER]

class Vector {
  constructor(x, y, z) {
    this.x = x;
    this.y = y;
    this.z = z;
  }
  plus(other) {
    return new Vector(this.x + other.x, this.y + other.y, this.z + other.z);
  }
  minus(other) {
    return new Vector(this.x - other.x, this.y - other.y, this.z - other.z);
  }
  times(factor) {
    return new Vector(this.x * factor, this.y * factor, this.z * factor);
  }
  dot(other) {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }
  get unit() {
    return this.times(1 / Math.sqrt(this.dot(this)));
  }
}

const sphere = (centre, radius, mirror) => ({
  mirror,
  brightness: () => 1,
  normal: point => point.minus(centre).unit,
  distance(origin, direction) {
    const offset = centre.minus(origin);
    const along = offset.dot(direction);
    const square = radius * radius - offset.dot(offset) + along * along;
    return square < 0 ? Infinity : along - Math.sqrt(square);
  },
});

const floor = {
  mirror: 0.2,
  brightness: point => ((Math.floor(point.x) + Math.floor(point.z)) % 2 ? 0.9 : 0.3),
  normal: () => new Vector(0, 1, 0),
  distance: (origin, direction) => -origin.y / direction.y,
};

const scene = [
  floor,
  sphere(new Vector(0, 1.2, 5), 1.2, 0.3),
  sphere(new Vector(-2.2, 0.6, 4.2), 0.6, 0.1),
  sphere(new Vector(2.3, 0.8, 4.6), 0.8, 0.6),
];
const sun = new Vector(-1, 2, -1.5).unit;

function nearestHit(origin, direction) {
  let hit = null;
  for (const shape of scene) {
    const distance = shape.distance(origin, direction);
    if (distance > 1e-6 && distance < (hit?.distance ?? 14)) hit = { shape, distance };
  }
  return hit;
}

function sunlight(point, normal) {
  return nearestHit(point, sun) ? 0 : Math.max(0, normal.dot(sun));
}

function shade(shape, point, direction, bounces) {
  const normal = shape.normal(point);
  const direct = shape.brightness(point) * (0.15 + 0.85 * sunlight(point, normal));
  if (bounces === 0) return direct;
  const reflected = direction.minus(normal.times(2 * direction.dot(normal)));
  return direct * (1 - shape.mirror) + shape.mirror * trace(point, reflected, bounces - 1);
}

function trace(origin, direction, bounces) {
  const hit = nearestHit(origin, direction);
  if (!hit) return 0;
  return shade(hit.shape, origin.plus(direction.times(hit.distance)), direction, bounces);
}

function renderRow(row, columns, rays) {
  const eye = new Vector(0, 1.4, 0);
  let text = "";
  for (let column = 0; column < columns; column++) {
    let light = 0;
    for (let ray = 0; ray < rays; ray++) {
      const x = (column + ray / rays - columns / 2) / 52;
      const y = (7 - row - ((ray * 0.618) % 1)) / 24;
      light += trace(eye, new Vector(x, y, 1).unit, 3);
    }
    text += " .:-=+*#%@"[Math.min(9, Math.floor((12 * light) / rays))];
  }
  return text.trimEnd();
}

function render(rays) {
  for (let row = 0; row < 20; row++) print(renderRow(row, 72, rays));
}

render(Number(scriptArgs[1] ?? 64));
