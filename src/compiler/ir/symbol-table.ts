/** Keeps names unique the way LLVM does, with one counter for the whole table: `Flow`, `Flow1`, `LeafBlock2`. */
export class SymbolTable<T extends { name: string }> {
  private readonly byName = new Map<string, T>();
  private readonly separator: string;
  private lastSuffix = 0;

  constructor(separator: string) {
    this.separator = separator;
  }

  get(name: string): T | undefined {
    return this.byName.get(name);
  }

  /** Changes the symbol's name if it is taken. */
  add(symbol: T): void {
    const base = symbol.name;
    if (base === '') return;
    for (let holder = this.get(base); holder && holder !== symbol; holder = this.get(symbol.name)) {
      symbol.name = `${base}${this.separator}${++this.lastSuffix}`;
    }
    this.byName.set(symbol.name, symbol);
  }

  remove(symbol: T): void {
    if (this.byName.get(symbol.name) === symbol) this.byName.delete(symbol.name);
  }
}
