// Draws seeded requests from the daemon's OpenAPI description, so that new queries and parameters
// are covered as soon as they are declared.

/** Values that are wrong nearly everywhere, or that are where two platforms could differ. */
const ODD_VALUES = [
  ...[null, true, "", "Gräs", "ΣΟΦΌΣ", -1, 0.1, 2.5, 1e-320, 1e300, [], {}, [[]], [1], [1, "2"]],
  ...[2 ** 31, 2 ** 32, 2 ** 32 + 3, 2 ** 53, -(2 ** 31) - 1, [1000001, 0], [900, 900], [0.5, 1]],
];

export class RandomRequests {
  #state;

  /** `hexes` are the map's, and `document` gives the names that requests may use. */
  constructor(api, seed, hexes, document) {
    this.schemas = api.components.schemas;
    this.#state = seed;
    this.hexes = hexes;
    this.names = (part) => [...Object.keys(document[part] ?? {}), "unknown"];
  }

  /** From 0 to 1, by Marsaglia's xorshift. */
  real() {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  between(least, most) {
    return least + Math.floor(this.real() * (most - least + 1));
  }

  pick(choices) {
    return choices[this.between(0, choices.length - 1)];
  }

  /** The JSON text of a request. About one in seven is spoilt on purpose. */
  text(schema) {
    // Requests with few parameters are seldom refused, and those with many combine the rules.
    this.fullness = this.pick([0.1, 0.2, 0.4]);
    const request = this.value(schema, "");
    const name = this.pick([...Object.keys(request), "budget"]);
    const fault = this.between(0, 34);
    if (fault < 2) request[name] = this.pick(ODD_VALUES);
    if (fault === 2) request[`${name.toUpperCase()}é`] = 1;
    if (fault === 3) delete request[name];
    const text = JSON.stringify(request);
    return fault === 4 ? text.slice(0, this.between(0, text.length)) : text;
  }

  value(schema, name) {
    const shape = schema.$ref?.split("/").pop();
    if (shape === "Hex") return this.pick(this.hexes);
    if (shape) return this.value(this.schemas[shape], name);
    if ("const" in schema) return schema.const;
    if (schema.enum) return this.pick(schema.enum);
    const choices = schema.anyOf ?? schema.oneOf;
    if (choices) return this.value(this.pick(choices), name);
    switch ([schema.type].flat()[0]) {
      case "object":
        return this.object(schema, name);
      case "array":
        return this.array(schema, name);
      case "integer":
        return this.integer(schema, name);
      case "number":
        return this.number(schema);
      case "boolean":
        return this.real() < 0.5;
      case "string":
        return this.pick(this.namesFor(name));
      default:
        return null;
    }
  }

  namesFor(name) {
    const parts = { profile: "profiles", extends: "profiles", road: "roads", barriers: "barriers" };
    return name === "road_costs" ? ["road", "rail"] : this.names(parts[name] ?? "terrains");
  }

  object({ properties = {}, required = [], additionalProperties }, name) {
    const members = Object.entries(properties)
      .filter(([key]) => required.includes(key) || this.real() < this.fullness)
      .map(([key, member]) => [key, this.value(member, key)]);
    if (typeof additionalProperties === "object")
      members.push([this.pick(this.namesFor(name)), this.value(additionalProperties, name)]);
    return Object.fromEntries(members);
  }

  array({ items = {}, minItems = 1, maxItems = 4 }, name) {
    const length = this.between(minItems, Math.max(minItems, Math.min(maxItems, 4)));
    if (name === "hexes" && this.real() < 0.5) {
      // Hexes that are listed together are mostly neighbours, and so make a route.
      const first = this.between(0, this.hexes.length - 1);
      return this.hexes.slice(first, first + length + 1);
    }
    return Array.from({ length }, () => this.value(items, name));
  }

  integer({ minimum = -6, maximum = Infinity, multipleOf = 1 }, name) {
    const least = Math.max(minimum, -6);
    const span = name === "budget" ? 60 : this.pick([2, 12]);
    return Math.min(maximum, least + multipleOf * this.between(0, span));
  }

  number({ minimum = -200, maximum = Infinity, multipleOf }) {
    const value = minimum + this.real() * Math.min(maximum - minimum, this.pick([2, 50, 900]));
    return multipleOf ? Math.floor(value / multipleOf) * multipleOf : value;
  }
}
