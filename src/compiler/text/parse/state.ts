import type { AttributeSet } from '../../ir/attributes.ts';
import type { Constant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { Comdat, Global } from '../../ir/globals.ts';
import { tupleMetadata, type MetadataNode } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import { namedStructType, type Type } from '../../ir/types.ts';
import type { Span } from '../../support/diagnostics.ts';
import { LocalScope } from './local-scope.ts';
import { Reader, type Key } from './reader.ts';

/** What to do about a global, type or metadata node that the text uses but does not define. */
export type MissingPolicy = 'refuse' | 'assume-in-fragment' | 'assume';

/** Things that are made at their first mention and filled in by their definition. */
export class ForwardTable<T> {
  readonly items = new Map<Key, T>();
  /** The first mention of each that has no definition yet. */
  readonly undefinedAt = new Map<Key, Span>();
  readonly definedAt = new Map<Key, Span>();
  private readonly create: (key: Key) => T;

  constructor(create: (key: Key) => T) {
    this.create = create;
  }

  /** The item that the reader's current token names. */
  mention(key: Key, reader: Reader): T {
    let item = this.items.get(key);
    if (item === undefined) {
      this.items.set(key, (item = this.create(key)));
      this.undefinedAt.set(key, reader.span());
    }
    return item;
  }

  define(key: Key, reader: Reader): T {
    const earlier = this.definedAt.get(key);
    if (earlier) reader.fail(`'${reader.spelling}' is already defined on line ${earlier.line}`);
    const item = this.mention(key, reader);
    this.undefinedAt.delete(key);
    this.definedAt.set(key, reader.span());
    return item;
  }
}

/**
 * Everything that the grammar rules share. Text is read in two passes: the first makes every global and skips function
 * bodies, and the second reads what was put off. So no constant ever has to hold a stand-in for a global.
 */
export class ParseState extends Reader {
  readonly module: Module;
  readonly missing: MissingPolicy;

  readonly types = new ForwardTable<Type>((key) => namedStructType(typeof key === 'string' ? key : ''));
  readonly nodes = new ForwardTable<MetadataNode>(() => tupleMetadata([]));
  readonly comdats = new ForwardTable<Comdat>((key) => ({ name: String(key), selection: 'any' }));
  readonly attributeGroups = new ForwardTable<{ attributes: AttributeSet }>(() => ({ attributes: [] }));
  readonly globals = new Map<Key, Global>();
  nextGlobalNumber = 0;
  /** Globals whose definitions had errors. Their uses are not reported again. */
  readonly brokenGlobals = new Set<Key>();
  /** Globals that were made up because the text uses them. */
  readonly assumedGlobals = new Set<Global>();
  /** Whether the text has any `declare`, and any variable. */
  readonly has = { declarations: false, variables: false };
  /** How deep each type that has parts is nested. */
  readonly typeDepths = new Map<Type, number>();
  /** Literals by type and spelling, since reading one again costs more than looking it up. */
  readonly literals = new Map<Type, Map<string, Constant>>();

  readonly scopes = new Map<Func, LocalScope>();
  /** The scope of the body being read. */
  locals: LocalScope | undefined = undefined;

  isFirstPass = true;
  private readonly secondPass: (() => void)[] = [];
  private sawUnknown = false;

  constructor(source: string, module: Module, missing: MissingPolicy) {
    super(source);
    this.module = module;
    this.missing = missing;
  }

  scopeOf(fn: Func): LocalScope {
    let scope = this.scopes.get(fn);
    if (!scope) this.scopes.set(fn, (scope = new LocalScope(fn, this)));
    return scope;
  }

  /** Has `read` run in the second pass, starting at the current token. */
  putOff(read: () => void, mark = this.mark()): void {
    this.secondPass.push(() => {
      this.rewind(mark);
      this.statementStart = mark.offset;
      read();
    });
  }

  /** Runs `read`, and again in the second pass if it met a name that the first pass had not reached. */
  readUntilResolved(read: () => void): void {
    const mark = this.mark();
    this.sawUnknown = false;
    read();
    if (this.sawUnknown) this.putOff(read, mark);
  }

  noteUnknown(): void {
    this.sawUnknown = true;
  }

  runSecondPass(): void {
    this.isFirstPass = false;
    for (const read of this.secondPass) {
      if (this.hasGivenUp) return;
      try {
        read();
      } catch (error) {
        this.recover(error);
      }
    }
  }

  /** A few spellings tell LLVM 3.7 from later releases with typed pointers better than anything known beforehand. */
  noteSpelling(dialect: 'dxc' | 'typed'): void {
    if (this.module.dialect !== 'opaque') this.module.dialect = dialect;
  }

  /**
   * Whether missing things of a kind may be made up. Text that defines some of that kind is meant to define them all.
   */
  mayAssume(definesSome: boolean): boolean {
    return this.missing === 'assume' || (this.missing === 'assume-in-fragment' && !definesSome && this.isFragment);
  }

  /** It lacks a module's first lines, or it stops short of last ones that it must have had. */
  private get isFragment(): boolean {
    const { triple, dataLayout, sourceFileName, dialect } = this.module;
    if ((triple ?? dataLayout ?? sourceFileName) === undefined) return true;
    const { has, nodes, attributeGroups } = this;
    const hasLastLines = has.declarations || nodes.definedAt.size > 0 || attributeGroups.definedAt.size > 0;
    return !hasLastLines && (attributeGroups.undefinedAt.size > 0 || dialect === 'dxc');
  }

  get mayAssumeMetadata(): boolean {
    return this.mayAssume(this.nodes.definedAt.size > 0);
  }

  get mayAssumeTypes(): boolean {
    return this.mayAssume(this.types.definedAt.size > 0);
  }
}
