// Global variables, aliases and function headers.

import { findAttribute, type AttributeSet } from '../../ir/attributes.ts';
import { Func } from '../../ir/function.ts';
import { GlobalAlias, GlobalVariable, type Global } from '../../ir/globals.ts';
import type { Attachment } from '../../ir/metadata.ts';
import { sourceOrigin } from '../../ir/origin.ts';
import { functionType, LABEL, METADATA, PTR, type Type } from '../../ir/types.ts';
import type { Span } from '../../support/diagnostics.ts';
import { quote } from '../escapes.ts';
import { LINKAGES } from '../keywords.ts';
import { printType } from '../print/types.ts';
import {
  parseCallingConvention,
  parseFunctionAttributes,
  parseParameterAttributes,
  parseValueAttributes,
} from './attributes.ts';
import { parseBody, skipBody } from './body.ts';
import { atExpression, parseConstant, parseExpression, parseTypedConstant } from './constants.ts';
import { parseAttachment } from './metadata.ts';
import { spellKey, type Key } from './reader.ts';
import type { ParseState } from './state.ts';
import { parseAddressSpace, parseAlignment, parseResultType, parseType } from './types.ts';

const UNNAMED_ADDRESS = ['unnamed_addr', 'local_unnamed_addr'] as const;
const SANITIZER_MARKS = ['no_sanitize_address', 'no_sanitize_hwaddress', 'sanitize_memtag', 'sanitize_address_dyninit'];

interface Name {
  readonly key: Key;
  readonly span: Span;
}

type Prefix = Pick<Global, 'dsoLocal' | 'visibility' | 'dllStorage'> & { readonly linkage: string | undefined };

function parsePrefix(input: ParseState): Prefix {
  return {
    linkage: input.acceptOneOf(LINKAGES),
    dsoLocal: input.acceptOneOf(['dso_local', 'dso_preemptable']) === 'dso_local',
    visibility: input.acceptWord('default') ? undefined : input.acceptOneOf(['hidden', 'protected']),
    dllStorage: input.acceptOneOf(['dllimport', 'dllexport']),
  };
}

function parseThreadLocal(input: ParseState): string | undefined {
  if (!input.acceptWord('thread_local')) return undefined;
  if (!input.accept('(')) return 'thread_local';
  const model = input.expectOneOf(['localdynamic', 'initialexec', 'localexec'], 'a model');
  input.expect(')');
  return `thread_local(${model})`;
}

function parseName(input: ParseState): Name {
  if (!input.atGlobal) input.expected('a name that starts with @');
  const name = { key: input.key === '' ? input.nextGlobalNumber : input.key, span: input.span() };
  input.next();
  return name;
}

function register(input: ParseState, global: Global, { key, span }: Name, prefix: Prefix): void {
  const earlier = input.globals.get(key);
  if (earlier) input.fail(`'${spellKey('@', key)}' is already defined on line ${earlier.origin.span?.line}`, span);
  if (typeof key === 'string') global.name = key;
  else if (key >= input.nextGlobalNumber) input.nextGlobalNumber = key + 1;
  else input.fail(`numbers must rise through a module: this needs @${input.nextGlobalNumber} or more, or a name`, span);
  Object.assign(global, prefix, { linkage: prefix.linkage ?? 'external' });
  global.origin = sourceOrigin(span);
  input.globals.set(key, global);
  input.module.add(global);
}

/** A property that any global may have, if one comes next. */
function parsePlacement(input: ParseState, global: Global): boolean {
  if (input.acceptWord('section')) global.section = input.expectString();
  else if (input.acceptWord('partition')) global.partition = input.expectString();
  else if (input.acceptWord('align')) global.align = parseAlignment(input);
  else if (input.atWord('comdat')) parseComdatUse(input, global);
  else return false;
  return true;
}

function parseComdatUse(input: ParseState, global: Global): void {
  const isNamed = input.lookAhead(() => input.at('('));
  if (isNamed) {
    input.next();
    input.next();
    if (!input.at('comdat')) input.expected("a comdat's name, such as $name");
  }
  global.comdat = input.comdats.mention(isNamed ? input.text : global.name, input);
  input.next();
  if (isNamed) input.expect(')');
}

/** LLVM 3.7 lets a numbered variable go without its `@0 =`. */
export function atUnnamedVariable(input: ParseState): boolean {
  return input.at('word') && [...LINKAGES, 'global', 'constant'].includes(input.text);
}

/** `@name = …` */
export function parseGlobalDefinition(input: ParseState): void {
  const isNamed = input.atGlobal;
  const name = isNamed ? parseName(input) : { key: input.nextGlobalNumber, span: input.span() };
  if (isNamed) input.expect('=');
  const prefix = parsePrefix(input);
  const threadLocal = parseThreadLocal(input);
  const unnamedAddress = input.acceptOneOf(UNNAMED_ADDRESS);
  const keyword = input.acceptOneOf(['alias', 'ifunc']);
  const global = keyword ? parseAlias(input, keyword, name, prefix) : parseVariable(input, name, prefix);
  global.threadLocal = threadLocal;
  global.unnamedAddress = unnamedAddress;
}

function parseVariable(input: ParseState, name: Name, prefix: Prefix): Global {
  const addressSpace = parseAddressSpace(input);
  const externallyInitialized = input.acceptWord('externally_initialized');
  const isConstant = input.acceptWord('constant');
  if (!isConstant && !input.acceptWord('global')) input.expected("'global' or 'constant'");
  const span = input.span();
  const valueType = parseType(input);
  if (valueType.kind === 'function' || valueType === LABEL || valueType === METADATA) {
    input.fail(`a variable cannot hold ${printType(valueType)}`, span);
  }
  const variable = new GlobalVariable('', input.module.pointerTo(valueType, addressSpace), valueType);
  Object.assign(variable, { isConstant, externallyInitialized });
  register(input, variable, name, prefix);
  input.has.variables = true;
  const isDeclaration = prefix.linkage === 'external' || prefix.linkage === 'extern_weak';
  input.readUntilResolved(() => {
    if (!isDeclaration) variable.initializer = parseConstant(input, valueType);
    parseVariableProperties(input, variable);
  });
  return variable;
}

function parseVariableProperties(input: ParseState, variable: GlobalVariable): void {
  const extras: string[] = [];
  const attachments: Attachment[] = [];
  while (input.accept(',')) {
    if (parsePlacement(input, variable)) continue;
    if (input.at('metadata-name')) attachments.push(parseAttachment(input));
    else if (input.acceptWord('code_model')) extras.push(`code_model ${quote(input.expectString())}`);
    else extras.push(input.acceptOneOf(SANITIZER_MARKS) ?? input.expected("a property, such as 'align 4'"));
  }
  Object.assign(variable, { extras, attachments });
  if (input.at('attribute-group') || input.at('string')) variable.attributes = parseFunctionAttributes(input);
}

/** LLVM 3.7 gives only the target. Later releases put the type that it points to first. */
function atAliasType(input: ParseState): boolean {
  if (atExpression(input)) return false;
  const mark = input.mark();
  parseType(input);
  const hasType = input.at(',');
  input.rewind(mark);
  return hasType;
}

function parseAlias(input: ParseState, keyword: 'alias' | 'ifunc', name: Name, prefix: Prefix): Global {
  const valueType = atAliasType(input) ? parseType(input) : undefined;
  if (valueType) input.next();
  input.noteSpelling(valueType ? 'typed' : 'dxc');
  const alias = new GlobalAlias('', PTR, PTR);
  alias.keyword = keyword;
  input.readUntilResolved(() => {
    const target = atExpression(input) ? parseExpression(input) : parseTypedConstant(input);
    if (target.type.kind !== 'pointer') input.fail(`an ${keyword} needs a pointer`, name.span);
    alias.target = target;
    alias.valueType = valueType ?? target.type.pointee ?? input.fail('an alias needs its type first', name.span);
    alias.type = input.module.pointerTo(alias.valueType, target.type.addressSpace);
    const attachments: Attachment[] = [];
    while (input.accept(',')) if (!parsePlacement(input, alias)) attachments.push(parseAttachment(input));
    alias.attachments = attachments;
  });
  register(input, alias, name, prefix);
  return alias;
}

interface Parameter {
  readonly type: Type;
  readonly attributes: AttributeSet;
  readonly key: Key | undefined;
  readonly span: Span;
}

function parseParameters(input: ParseState): { parameters: Parameter[]; variadic: boolean } {
  const parameters: Parameter[] = [];
  let variadic = false;
  input.expect('(');
  input.list(')', () => {
    if (variadic) input.expected("')' after '...'");
    variadic = input.accept('...');
    if (variadic) return;
    const start = input.span();
    const type = parseType(input);
    if (type.kind === 'function') input.fail('a function is passed as a pointer to it', start);
    const attributes = parseParameterAttributes(input);
    const isNamed = input.atLocal;
    parameters.push({ type, attributes, key: isNamed ? input.key : undefined, span: isNamed ? input.span() : start });
    if (isNamed) input.next();
  });
  return { parameters, variadic };
}

function parseAttachments(input: ParseState): Attachment[] {
  const attachments: Attachment[] = [];
  while (input.at('metadata-name')) attachments.push(parseAttachment(input));
  return attachments;
}

/** What follows `define` or `declare`. A body is left for the second pass. */
export function parseFunction(input: ParseState, isDefinition: boolean): void {
  const attachments = isDefinition ? [] : parseAttachments(input);
  const prefix = parsePrefix(input);
  const callingConvention = parseCallingConvention(input);
  const result = parseValueAttributes(input);
  const resultType = parseResultType(input);
  const name = parseName(input);
  if (resultType.kind === 'function' || resultType === LABEL || resultType === METADATA) {
    input.fail(`a function cannot return ${printType(resultType)}`, name.span);
  }
  const { parameters, variadic } = parseParameters(input);
  const unnamedAddress = input.acceptOneOf(UNNAMED_ADDRESS);
  const addressSpace = parseAddressSpace(input, input.module.declaredAddressSpace('P'));

  const parameterTypes = parameters.map(({ type }) => type);
  const type = functionType(resultType, parameterTypes, variadic);
  const fn = new Func('', input.module.pointerTo(type, addressSpace), type);
  fn.callingConvention = callingConvention;
  fn.unnamedAddress = unnamedAddress;
  fn.attachments = attachments;
  fn.attributes = { function: [], result, parameters: parameters.map(({ attributes }) => attributes) };
  register(input, fn, name, prefix);
  for (const argument of fn.arguments) argument.origin = sourceOrigin(parameters[argument.index].span);
  if (isDefinition) nameArguments(input, fn, parameters);
  input.readUntilResolved(() => {
    parseFunctionProperties(input, fn);
    if (isDefinition) fn.attachments = parseAttachments(input);
  });
  if (isDefinition) putOffBody(input, fn);
  else input.has.declarations = true;
}

function nameArguments(input: ParseState, fn: Func, parameters: readonly Parameter[]): void {
  const scope = input.scopeOf(fn);
  for (const argument of fn.arguments) {
    const { key, span } = parameters[argument.index];
    scope.define(scope.claim(key, span), argument);
    fn.adopt(argument);
  }
}

function parseFunctionProperties(input: ParseState, fn: Func): void {
  const attributes = parseFunctionAttributes(input);
  const align = findAttribute(attributes, 'align');
  const isAlignment = align && !align.quoted;
  if (isAlignment) fn.align = Number(align.value);
  fn.attributes = {
    ...fn.attributes,
    function: isAlignment ? attributes.filter((each) => each !== align) : attributes,
  };
  for (;;) {
    const slot = input.acceptOneOf(['prefix', 'prologue', 'personality']);
    if (slot) fn[slot] = parseTypedConstant(input);
    else if (input.acceptWord('gc')) fn.gc = input.expectString();
    else if (!parsePlacement(input, fn)) return;
  }
}

function putOffBody(input: ParseState, fn: Func): void {
  input.expect('{', "'{' and the function's body");
  const start = input.mark();
  const end = skipBody(input);
  input.putOff(() => parseBody(input, input.scopeOf(fn), end), start);
}
