// Types and constants are interned without a context object. One that mentions a named struct or a global is kept in
// that owner's scope rather than the root's, so it is collected with its module and a long-lived worker stays small.

export type Scope = Map<string, unknown>;

export interface Interned {
  /** Distinguishes interned objects inside table keys. It depends on history, so nothing may be ordered by it. */
  readonly key: number;
  readonly scope: Scope;
}

export const rootScope: Scope = new Map();
let lastKey = 0;

export function nextKey(): number {
  return ++lastKey;
}

export function childScope(): Scope {
  return new Map();
}

/** The one object for `tag` and `parts`. A tag must determine the class of what `create` returns. */
export function intern<T>(tag: string, parts: readonly Interned[], create: (key: number, scope: Scope) => T): T {
  let scope = rootScope;
  let name = tag;
  for (const part of parts) {
    name += `,${part.key}`;
    if (scope === rootScope) scope = part.scope;
  }
  let found = scope.get(name) as T | undefined;
  if (found === undefined) {
    found = create(nextKey(), scope);
    scope.set(name, found);
  }
  return found;
}
