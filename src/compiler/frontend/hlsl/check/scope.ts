import type { NamedSymbol, TypeLikeSymbol, ValueSymbol } from './symbols.ts';
import type { Struct } from './types.ts';

/** As in C++, a variable may share a name with a type. It hides the type except where only a type can stand. */
export type Role = 'type' | 'any';

export class Scope {
  readonly kind: 'namespace' | 'record' | 'enum' | 'template' | 'block';
  /** A specialisation changes that of its class. */
  parent: Scope | undefined;
  /** What qualifies the names in it, such as `a::b::`. */
  readonly prefix: string;
  readonly values = new Map<string, ValueSymbol>();
  types: Map<string, TypeLikeSymbol> | undefined;
  /** Namespaces whose names are seen here. */
  used: Scope[] | undefined;
  record: Struct | undefined;

  constructor(kind: Scope['kind'], parent: Scope | undefined, name?: string) {
    this.kind = kind;
    this.parent = parent;
    this.prefix = name === undefined ? (parent?.prefix ?? '') : `${name}::`;
  }

  addType(symbol: TypeLikeSymbol, name = symbol.name): void {
    (this.types ??= new Map()).set(name, symbol);
  }

  /** Itself, its base classes and the namespaces that it uses. */
  reachable(): Scope[] {
    const scopes = new Set<Scope>([this]);
    for (const { used = [], record } of scopes) {
      for (const scope of used) scopes.add(scope);
      if (record?.base) scopes.add(record.base.scope);
    }
    return [...scopes];
  }

  /** Looks no further out. Functions of used namespaces overload each other. */
  member(name: string, role: Role): NamedSymbol | undefined {
    const own = this.own(name, role);
    if ((!this.used && !this.record?.base) || (own && own.kind !== 'overloads')) return own;
    const found = this.reachable()
      .map((scope) => scope.own(name, role))
      .filter((symbol) => symbol !== undefined);
    if (found.length < 2 || this.record || found[0].kind !== 'overloads') return found[0];
    const members = found.flatMap((symbol) => (symbol.kind === 'overloads' ? symbol.members : []));
    return { ...found[0], members: [...new Set(members)] };
  }

  find(name: string, role: Role): NamedSymbol | undefined {
    let found = this.member(name, role);
    for (let outer = this.parent; outer && !found; outer = outer.parent) found = outer.member(name, role);
    return found;
  }

  /** Those of `reachable`, with those that hide others first. */
  members(): NamedSymbol[] {
    return this.reachable().flatMap(({ values, types }) => [...values.values(), ...(types?.values() ?? [])]);
  }

  visible(): NamedSymbol[] {
    return [...this.members(), ...(this.parent?.visible() ?? [])];
  }

  /** Where a declaration in it puts its name. */
  get home(): Scope {
    return this.kind === 'template' && this.parent ? this.parent.home : this;
  }

  private own(name: string, role: Role): NamedSymbol | undefined {
    return (role === 'any' ? this.values.get(name) : undefined) ?? this.types?.get(name);
  }
}
