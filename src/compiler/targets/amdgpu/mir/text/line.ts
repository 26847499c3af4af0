/** A place in one line of a machine IR file. */
import { load } from 'js-yaml';
import { InputError, type Span } from '../../../../support/diagnostics.ts';

export class Line {
  private readonly text: string;
  private readonly number: number;
  private at = 0;

  constructor(text: string, number: number) {
    this.text = text;
    this.number = number;
  }

  get span(): Span {
    return { line: this.number, column: this.at + 1 };
  }

  /** Whether only a comment is left. */
  get isAtEnd(): boolean {
    return this.sees(/;|$/y);
  }

  sees(pattern: RegExp): boolean {
    while (/\s/.test(this.text[this.at] ?? '')) this.at++;
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  /** The pattern must be sticky. */
  take(pattern: RegExp): RegExpExecArray | undefined {
    if (!this.sees(pattern)) return undefined;
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text) ?? undefined;
    this.at = pattern.lastIndex;
    return match;
  }

  expect(pattern: RegExp, what: string): RegExpExecArray {
    return this.take(pattern) ?? this.fail(`expected ${what}`);
  }

  /** A symbol's name, bare or as a JSON string. */
  takeName(): string {
    const [name] = this.expect(/[\w.$]+|"(?:[^"\\]|\\.)*"/y, 'a name');
    return name.startsWith('"') ? (JSON.parse(name) as string) : name;
  }

  /** A scalar, a list or a map, in YAML's flow style. */
  takeValue(): unknown {
    const start = this.at;
    let depth = 0;
    do {
      const [token] = this.expect(/"(?:[^"\\]|\\.)*"|'[^']*'|[[\]{}]|[^\s"'[\]{}]+/y, 'the rest of a value');
      depth += Number('[{'.includes(token)) - Number(']}'.includes(token));
    } while (depth > 0);
    try {
      return load(this.text.slice(start, this.at));
    } catch {
      return this.fail('this value is not YAML');
    }
  }

  fail(message: string): never {
    throw new InputError(message, this.span);
  }
}
