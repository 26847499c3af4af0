// Groups mentions into the symbols that they mean.

import { spellKey, type Key } from '../../compiler/text/parse/reader.ts';
import type { FunctionText, Mention, Sigil } from './mentions.ts';

export type SymbolKind = 'value' | 'label' | 'function' | 'global' | 'type' | 'metadata' | 'attributes' | 'comdat';

export interface SourceSymbol {
  kind: SymbolKind;
  readonly sigil: Sigil;
  readonly key: Key;
  /** The names that it must differ from, and itself. */
  readonly scope: Scope;
  /** Undefined if the text never defines it, or only by position, as with an entry block that has no label. */
  definition: Mention | undefined;
  /** In source order, with the definition among them. */
  readonly mentions: Mention[];
}

export type Scope = Map<Key, SourceSymbol>;

const KINDS: Readonly<Record<Sigil, SymbolKind>> = {
  '%': 'type',
  '@': 'global',
  '!': 'metadata',
  '#': 'attributes',
  $: 'comdat',
};

// A type and a value may share a name. These neighbours show that the type is meant.
const BEFORE_TYPE = /^(?:alloca|load|volatile|atomic|getelementptr|inbounds|nusw|nuw|phi|to|x|define|\(|\{)$/;
const AFTER_TYPE = /^(?:\*|\{|\}|(?:local|global)(?:-number)?|addrspace|undef|poison|zeroinitializer)$/;

export function spellSymbol({ sigil, key }: SourceSymbol): string {
  return spellKey(sigil, key);
}

function defines({ form, after }: Mention): boolean {
  return form !== 'plain' || after === '=';
}

export class Symbols {
  private readonly scopes = new Map<Sigil | FunctionText, Scope>();
  private readonly byMention = new Map<Mention, SourceSymbol>();

  constructor(mentions: readonly Mention[]) {
    for (const mention of mentions) {
      if (!defines(mention)) continue;
      const symbol = this.enter(mention, mention.sigil === '%' && mention.within !== undefined);
      symbol.definition ??= mention;
    }
    for (const mention of mentions) {
      const symbol = this.byMention.get(mention) ?? this.enter(mention, this.meansLocal(mention));
      symbol.mentions.push(mention);
    }
  }

  /** The module's symbols with a sigil, or a function's values and labels. */
  scope(owner: Sigil | FunctionText): Scope {
    let scope = this.scopes.get(owner);
    if (!scope) this.scopes.set(owner, (scope = new Map<Key, SourceSymbol>()));
    return scope;
  }

  of(mention: Mention): SourceSymbol | undefined {
    return this.byMention.get(mention);
  }

  private meansLocal({ sigil, key, within, before, after }: Mention): boolean {
    if (sigil !== '%' || !within) return false;
    if (before === 'label') return true;
    const isLocal = this.scope(within).get(key)?.definition !== undefined;
    const isType = this.scope('%').get(key)?.definition !== undefined;
    if (isLocal !== isType && (isLocal || typeof key === 'string')) return isLocal;
    return !BEFORE_TYPE.test(before) && !AFTER_TYPE.test(after);
  }

  private enter(mention: Mention, isLocal: boolean): SourceSymbol {
    const { sigil, key, form, before, within } = mention;
    const scope = this.scope(isLocal && within ? within : sigil);
    let symbol = scope.get(key);
    if (!symbol) {
      symbol = { kind: isLocal ? 'value' : KINDS[sigil], sigil, key, scope, definition: undefined, mentions: [] };
      scope.set(key, symbol);
    }
    if (form === 'function') symbol.kind = 'function';
    if (form === 'label' || form === 'comment' || (before === 'label' && !symbol.definition)) symbol.kind = 'label';
    this.byMention.set(mention, symbol);
    return symbol;
  }
}
