/** Keeps the few things that were last asked for. */
export class Recent<Value> {
  private readonly entries = new Map<string, Value>();
  private readonly capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  /** `key` is any plain data. */
  get(key: unknown, make: () => Value): Value {
    const text = JSON.stringify(key);
    const value = this.entries.get(text) ?? make();
    this.entries.delete(text);
    this.entries.set(text, value);
    const [oldest] = this.entries.keys();
    if (this.entries.size > this.capacity) this.entries.delete(oldest);
    return value;
  }
}
