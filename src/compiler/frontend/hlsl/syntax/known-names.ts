// What the parser must know of names: `(a) - b` is a cast if `a` is a type, and `a < b` starts arguments if it is a
// template. The checker resolves names properly; here a member of any namespace or class counts everywhere.

export type NameKind = 'type' | 'typeTemplate' | 'functionTemplate' | 'value';

export class KnownNames {
  private scopes = [new Map<string, NameKind>()];
  private readonly members = new Map<string, NameKind>();
  private readonly builtin: (name: string) => NameKind | undefined;

  constructor(builtin: (name: string) => NameKind | undefined) {
    this.builtin = builtin;
  }

  within<T>(read: () => T): T {
    this.scopes.push(new Map());
    const result = read();
    this.scopes.pop();
    return result;
  }

  /** The open scopes, for text that is read later. */
  snapshot(): readonly Map<string, NameKind>[] {
    return [...this.scopes];
  }

  resume<T>(snapshot: readonly Map<string, NameKind>[], read: () => T): T {
    const { scopes } = this;
    this.scopes = [...snapshot];
    const result = read();
    this.scopes = scopes;
    return result;
  }

  /** A template's parameters have a scope of their own, which its name outlives. */
  declare(name: string, kind: NameKind): void {
    const isTemplate = kind === 'typeTemplate' || kind === 'functionTemplate';
    const scope = this.scopes[Math.max(0, this.scopes.length - (isTemplate ? 2 : 1))];
    scope.set(name, kind);
    if (isTemplate || (kind === 'type' && this.members.get(name) !== 'typeTemplate')) this.members.set(name, kind);
  }

  declareParameter(name: string, kind: NameKind): void {
    this.scopes[this.scopes.length - 1].set(name, kind);
  }

  kindOf(name: string, isQualified = false): NameKind | undefined {
    for (let at = isQualified ? -1 : this.scopes.length - 1; at >= 0; at--) {
      const kind = this.scopes[at].get(name);
      if (kind) return kind;
    }
    return this.members.get(name) ?? this.builtin(name);
  }
}
