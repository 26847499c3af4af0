// What the checker notes for the editor's queries.

import type { Span } from '../../../support/diagnostics.ts';
import type { Intrinsic } from '../intrinsics/signatures.ts';
import type { Scope } from './scope.ts';
import type { FunctionSymbol, FunctionTemplate, NamedSymbol, Overloads } from './symbols.ts';
import type { Type } from './types.ts';

export type Referent =
  | NamedSymbol
  | FunctionSymbol
  | FunctionTemplate
  | { readonly kind: 'intrinsic'; readonly name: string; readonly span?: undefined; readonly intrinsic: Intrinsic }
  | { readonly kind: 'swizzle'; readonly name: string; readonly span?: undefined; readonly type: Type };

export interface Occurrence {
  readonly span: Span;
  readonly symbol: Referent;
  /** Of a call: all that its name could mean. */
  readonly overloads?: Overloads;
}

export class SourceIndex {
  /** A name in a template occurs once for each instance. */
  readonly occurrences: Occurrence[] = [];
  readonly scopes: { readonly extent: Span; readonly scope: Scope }[] = [];
  /** The type of what stands before each dot. */
  readonly dots: { readonly span: Span; readonly type: Type }[] = [];
  /** The scope that each name before a `::` stands for. */
  readonly qualifiers: { readonly span: Span; readonly scope: Scope }[] = [];

  note(span: Span, symbol: Referent, overloads?: Overloads): void {
    this.occurrences.push({ span, symbol, overloads });
  }
}
