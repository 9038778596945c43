import type { Polygons } from "./polygons";

const NEWLINE = "\n".charCodeAt(0);
const SPACE = " ".charCodeAt(0);
const PLUS = "+".charCodeAt(0);
const MINUS = "-".charCodeAt(0);
const DOT = ".".charCodeAt(0);
const ZERO = "0".charCodeAt(0);
const LOWER_E = "e".charCodeAt(0);
const LOWER_CASE = 0x20;

// Works on bytes, since making a string for each number would take most of the time.
class Scanner {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  /** The line's keyword if it is one letter, and else nothing. */
  keyword(): string {
    if (!this.hasWord()) return "";
    const start = this.at;
    this.skipWord();
    return this.at === start + 1 ? String.fromCharCode(this.bytes[start]!) : "";
  }

  /** Whether the line has more on it. */
  hasWord(): boolean {
    while (this.peek() <= SPACE && this.peek() !== NEWLINE) ++this.at;
    return this.peek() !== NEWLINE;
  }

  /** The number that the next word starts with. */
  number(): number {
    const sign = this.sign();
    let value = this.digits(0);
    let exponent = 0;
    if (this.peek() === DOT) {
      const start = ++this.at;
      value = this.digits(value);
      exponent = start - this.at;
    }
    if ((this.peek() | LOWER_CASE) === LOWER_E) {
      ++this.at;
      exponent += this.sign() * this.digits(0);
    }
    this.skipWord();
    return sign * (exponent < 0 ? value / 10 ** -exponent : value * 10 ** exponent);
  }

  nextLine(): void {
    this.at = this.bytes.indexOf(NEWLINE, this.at) + 1 || this.bytes.length;
  }

  private peek(): number {
    return this.bytes[this.at] ?? NEWLINE;
  }

  private skipWord(): void {
    while (this.peek() > SPACE) ++this.at;
  }

  private sign(): number {
    const sign = this.peek();
    if (sign === MINUS || sign === PLUS) ++this.at;
    return sign === MINUS ? -1 : 1;
  }

  private digits(value: number): number {
    for (let digit = this.peek() - ZERO; digit >= 0 && digit <= 9; digit = this.peek() - ZERO) {
      value = 10 * value + digit;
      ++this.at;
    }
    return value;
  }
}

/** Reads the shape of an OBJ that Vix wrote: polygons, lines, points and vertex colours. */
export function readObj(bytes: Uint8Array): Polygons {
  const text = new Scanner(bytes);
  const positions: number[] = [];
  const colours: number[] = [];
  const corners: number[] = [];
  const starts = [0];
  const lines: number[] = [];
  const points: number[] = [];
  let coloured = false;

  const number = (otherwise: number) => (text.hasWord() ? text.number() : otherwise);
  const addVertices = (list: number[]) => {
    const count = positions.length / 3;
    while (text.hasWord()) {
      const given = text.number();
      const vertex = given < 0 ? count + given : given - 1;
      if (vertex < 0 || vertex >= count) throw new Error(`The OBJ names vertex ${given}, and has only ${count}.`);
      list.push(vertex);
    }
    return list;
  };

  for (; !text.done; text.nextLine()) {
    const keyword = text.keyword();
    if (keyword === "v") {
      positions.push(number(0), number(0), number(0));
      coloured ||= text.hasWord();
      colours.push(number(1), number(1), number(1));
    } else if (keyword === "f") {
      starts.push(addVertices(corners).length);
    } else if (keyword === "l") {
      addVertices([]).forEach((vertex, i, chain) => i > 0 && lines.push(chain[i - 1]!, vertex));
    } else if (keyword === "p") {
      addVertices(points);
    }
  }
  return {
    positions: new Float64Array(positions),
    colours: coloured ? new Float32Array(colours) : null,
    corners: new Uint32Array(corners),
    starts: new Uint32Array(starts),
    lines: new Uint32Array(lines),
    points: new Uint32Array(points),
  };
}

export async function loadObj(response: Response): Promise<Polygons> {
  return readObj(new Uint8Array(await response.arrayBuffer()));
}
