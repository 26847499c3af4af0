// Reads the names that clang gives to C++, HIP and OpenCL functions, as the Itanium C++ ABI defines them. It reads the
// types that kernels have. Expressions in template arguments and other rarities end the reading.

class Unreadable extends Error {}

// prettier-ignore
const BUILTIN_TYPES: Readonly<Record<string, string>> = {
  v: 'void', w: 'wchar_t', b: 'bool', c: 'char', a: 'signed char', h: 'unsigned char', s: 'short', t: 'unsigned short',
  i: 'int', j: 'unsigned int', l: 'long', m: 'unsigned long', x: 'long long', y: 'unsigned long long', n: '__int128',
  o: 'unsigned __int128', f: 'float', d: 'double', e: 'long double', z: '...', Dh: 'half', DF16_: '_Float16',
  DF16b: 'std::bfloat16_t', Dn: 'std::nullptr_t', Da: 'auto',
};
// prettier-ignore
const OPERATORS: Readonly<Record<string, string>> = {
  cl: '()', ix: '[]', aS: '=', pl: '+', mi: '-', ml: '*', dv: '/', rm: '%', an: '&', or: '|', eo: '^', pL: '+=', mI: '-=',
  mL: '*=', dV: '/=', ls: '<<', rs: '>>', eq: '==', ne: '!=', lt: '<', gt: '>', le: '<=', ge: '>=', nt: '!', co: '~',
  pp: '++', mm: '--', pt: '->', de: '*', ad: '&', ng: '-', nw: ' new', dl: ' delete',
};
const LITERAL_SUFFIXES: Readonly<Record<string, string>> = { i: '', j: 'u', l: 'l', m: 'ul', x: 'll', y: 'ull' };
const STANDARD_NAMES: Readonly<Record<string, string>> = {
  Sa: 'std::allocator',
  Sb: 'std::basic_string',
  Ss: 'std::string',
};
const DECLARATORS: Readonly<Record<string, string>> = { P: '*', R: '&', O: '&&' };
const MAX_DEPTH = 64;
/** Back references can double a name's length with every few characters. */
const MAX_LENGTH = 4000;

interface Name {
  readonly text: string;
  /** The signature of a function template starts with its result, unless it is a constructor. */
  readonly hasResult: boolean;
  readonly isConst: boolean;
}

/** Where only the start can be read, `…` stands for the rest. Undefined if not even a name can. */
export function demangleItanium(symbol: string): string | undefined {
  const [, mangled, suffix] = /^_Z([\w$]+)(\..+)?$/.exec(symbol) ?? [];
  if (!mangled) return undefined;
  const reader = new Reader(mangled);
  try {
    const text = reader.encoding();
    if (reader.isAtEnd) return suffix ? `${text} (${suffix})` : text;
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
  }
  return reader.opening && `${reader.opening}…`;
}

class Reader {
  /** The most of the function's own name that has been read. */
  opening: string | undefined;
  private rest: string;
  private readonly substitutions: string[] = [];
  private templateArguments: readonly string[] = [];
  private depth = 0;

  constructor(mangled: string) {
    this.rest = mangled;
  }

  get isAtEnd(): boolean {
    return this.rest === '';
  }

  encoding(): string {
    const { text, hasResult, isConst } = this.name(true);
    if (this.isAtEnd || this.rest.startsWith('E')) return text;
    if (hasResult) this.type();
    return `${text}(${this.parameters()})${isConst ? ' const' : ''}`;
  }

  private take(pattern: RegExp): string | undefined {
    const found = pattern.exec(this.rest)?.[0];
    if (found !== undefined) this.rest = this.rest.slice(found.length);
    return found;
  }

  private need<T>(value: T | undefined): T {
    if (value === undefined) throw new Unreadable();
    return value;
  }

  private remember(text: string): string {
    this.substitutions.push(this.need(text.length > MAX_LENGTH ? undefined : text));
    return text;
  }

  private nested<T>(read: () => T): T {
    this.need(++this.depth > MAX_DEPTH ? undefined : true);
    const result = read();
    this.depth--;
    return result;
  }

  private parameters(): string {
    const types: string[] = [];
    while (!this.isAtEnd && !this.rest.startsWith('E')) types.push(this.type());
    return types.join() === 'void' ? '' : types.filter((type) => type !== '').join(', ');
  }

  private name(isFunction: boolean): Name {
    if (this.take(/^Z/)) {
      const outer = this.templateArguments;
      const owner = this.nested(() => this.encoding());
      this.need(this.take(/^E/));
      const name = this.qualifiedName(isFunction, `${owner}::`);
      if (!isFunction) this.templateArguments = outer;
      return name;
    }
    return this.qualifiedName(isFunction, '');
  }

  private qualifiedName(isFunction: boolean, owner: string): Name {
    const isNested = this.take(/^N/) !== undefined;
    const isConst = isNested && (this.take(/^[rVK]*[RO]?/) ?? '').includes('K');
    let [text, last, hasResult, isNew] = ['', '', false, false];
    do {
      if (isNew) this.remember(text);
      isNew = true;
      if (text !== '' && this.rest.startsWith('I')) {
        const list = this.nested(() => this.argumentList());
        if (isFunction) this.templateArguments = list;
        text += `<${list.filter((each) => each !== '').join(', ')}>`;
        hasResult = last !== '';
      } else if (this.take(/^St/)) {
        [text, isNew] = ['std', false];
      } else if (/^[ST]/.test(this.rest)) {
        isNew = this.rest.startsWith('T');
        text = this.reference();
      } else {
        const special = this.take(/^[CD]\d/);
        const own = special
          ? `${special[0] === 'D' ? '~' : ''}${last || /\w*(?=<|$)/.exec(text)?.[0]}`
          : this.unqualifiedName();
        [text, last, hasResult] = [text === '' ? owner + own : `${text}::${own}`, special ? '' : own, false];
      }
      if (isFunction && this.depth === 0 && text !== 'std') this.opening = text;
    } while (isNested ? !this.take(/^E/) : text === 'std' || (this.rest.startsWith('I') && !hasResult));
    if (owner !== '') this.take(/^_\d|^__\d+_/);
    return { text, hasResult, isConst };
  }

  private unqualifiedName(): string {
    if (this.take(/^Ul/)) {
      const parameters = this.nested(() => this.parameters());
      return `'lambda${this.need(this.take(/^E\d*_/)).slice(1, -1)}'(${parameters})`;
    }
    const operator = this.take(/^[a-z][a-zA-Z]/);
    if (operator) return `operator${this.need(OPERATORS[operator])}`;
    this.take(/^L/);
    const name = this.sourceName();
    return name.startsWith('_GLOBAL__N') ? '(anonymous namespace)' : name;
  }

  private sourceName(): string {
    const length = Number(this.need(this.take(/^\d+/)));
    const name = this.need(length > 0 && length <= this.rest.length ? this.rest.slice(0, length) : undefined);
    this.rest = this.rest.slice(length);
    return name;
  }

  /** To an earlier part of the name, or to one of the function's template arguments. */
  private reference(): string {
    const standard = this.take(/^S[a-z]/);
    if (standard) return this.need(STANDARD_NAMES[standard]);
    const found = this.need(this.take(/^[ST][\dA-Z]*_/));
    const digits = found.slice(1, -1);
    const [list, radix] = found[0] === 'S' ? [this.substitutions, 36] : [this.templateArguments, 10];
    return this.need(list[digits === '' ? 0 : parseInt(digits, radix) + 1]);
  }

  private argumentList(): string[] {
    this.take(/^[IJ]/);
    const list: string[] = [];
    while (!this.take(/^E/)) {
      if (this.rest.startsWith('J')) list.push(this.nested(() => this.argumentList()).join(', '));
      else list.push(this.take(/^L/) ? this.literal() : this.type());
    }
    return list;
  }

  private literal(): string {
    const letter = this.rest[0];
    const type = this.type();
    const value = this.need(this.take(/^n?\d+E/))
      .slice(0, -1)
      .replace('n', '-');
    if (letter === 'b') return String(value !== '0');
    return letter in LITERAL_SUFFIXES ? value + LITERAL_SUFFIXES[letter] : `(${type})${value}`;
  }

  private type(): string {
    return this.nested(() => {
      const builtin = this.take(/^[a-tv-z]|^D[hna]|^DF16[_b]/);
      if (builtin) return this.need(BUILTIN_TYPES[builtin]);
      if (/^S(?!t)|^T/.test(this.rest)) return this.referredType();
      const declarator = this.take(/^[PRO]/);
      if (declarator) return this.remember(withDeclarator(this.type(), DECLARATORS[declarator]));
      if (/^[rVK]|^U\d/.test(this.rest)) return this.qualifiedType();
      const vector = this.take(/^Dv\d+_/);
      if (vector) return this.remember(`${this.type()} vector[${vector.slice(2, -1)}]`);
      return this.remember(this.take(/^u/) ? this.sourceName() : this.name(false).text);
    });
  }

  private referredType(): string {
    const isParameter = this.rest.startsWith('T');
    const type = isParameter ? this.remember(this.reference()) : this.reference();
    return this.rest.startsWith('I') ? this.remember(`${type}<${this.argumentList().join(', ')}>`) : type;
  }

  /** All the qualifiers of a type make one entry for back references. */
  private qualifiedType(): string {
    const qualifiers: string[] = [];
    while (this.take(/^U(?=\d)/)) qualifiers.unshift(this.sourceName());
    const letters = this.take(/^r?V?K?/) ?? '';
    const usual = Object.entries({ K: 'const', V: 'volatile', r: 'restrict' }).filter(([key]) => letters.includes(key));
    return this.remember([this.type(), ...usual.map(([, word]) => word), ...qualifiers].join(' '));
  }
}

/** A reference to a reference is one reference. */
function withDeclarator(type: string, declarator: string): string {
  if (!type.endsWith('&')) return type + declarator;
  return declarator === '&' ? type.replace(/&&$/, '&') : type;
}
