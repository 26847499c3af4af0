import { defined } from '../support/assert.ts';
import type { AttributeSet } from './attributes.ts';
import type { Constant } from './constants.ts';
import type { Func } from './function.ts';
import { childScope, nextKey, type Interned, type Scope } from './interning.ts';
import type { Attachment } from './metadata.ts';
import type { Module } from './module.ts';
import { UNKNOWN_ORIGIN, type Origin } from './origin.ts';
import type { Type } from './types.ts';
import { ValueBase, type Value } from './value.ts';

export interface Comdat {
  readonly name: string;
  selection: string;
}

/**
 * What variables, aliases and functions share. The use list holds only direct operands, not mentions inside
 * constants: see global-references.ts. After editing a field, call `module.touch()`.
 */
export abstract class GlobalBase extends ValueBase implements Interned {
  readonly key: number = nextKey();
  readonly scope: Scope = childScope();
  id = 0;
  origin: Origin = UNKNOWN_ORIGIN;
  /** Empty means that it prints as a number. Change it with `module.rename`. */
  name: string;
  parent: Module | undefined = undefined;
  /** As written, such as `internal`. */
  linkage = 'external';
  dsoLocal = false;
  visibility: 'hidden' | 'protected' | undefined = undefined;
  dllStorage: 'dllimport' | 'dllexport' | undefined = undefined;
  /** As written, such as `thread_local(initialexec)`. */
  threadLocal: string | undefined = undefined;
  unnamedAddress: 'unnamed_addr' | 'local_unnamed_addr' | undefined = undefined;
  section: string | undefined = undefined;
  partition: string | undefined = undefined;
  comdat: Comdat | undefined = undefined;
  align: number | undefined = undefined;
  attachments: readonly Attachment[] = [];

  /** `type` is the pointer to it. */
  constructor(name: string, type: Type) {
    super(type, true);
    this.name = name;
  }

  get module(): Module {
    return defined(this.parent, "a global's module");
  }

  get hasLocalLinkage(): boolean {
    return this.linkage === 'internal' || this.linkage === 'private';
  }

  /** The linker may swap in another definition, so this one says nothing about behaviour or contents. */
  get isInterposable(): boolean {
    return ['weak', 'linkonce', 'common', 'extern_weak'].includes(this.linkage);
  }
}

export class GlobalVariable extends GlobalBase {
  readonly kind = 'variable';
  valueType: Type;
  initializer: Constant | undefined = undefined;
  isConstant = false;
  externallyInitialized = false;
  /** Trailing properties that no pass reads, as written: `code_model "large"`, `no_sanitize_address`. */
  extras: readonly string[] = [];
  attributes: AttributeSet = [];

  constructor(name: string, type: Type, valueType: Type) {
    super(name, type);
    this.valueType = valueType;
  }
}

export class GlobalAlias extends GlobalBase {
  readonly kind = 'alias';
  keyword: 'alias' | 'ifunc' = 'alias';
  valueType: Type;
  target: Constant | undefined = undefined;

  constructor(name: string, type: Type, valueType: Type) {
    super(name, type);
    this.valueType = valueType;
  }
}

export type Global = GlobalVariable | GlobalAlias | Func;

export function isGlobal(value: Value): value is Global {
  return value instanceof GlobalBase;
}
