// Writes a buffer access of doubles or i64s as accesses of twice as many i32s.

import { Builder } from '../../../../ir/builder.ts';
import { callArgument, callArguments } from '../../../../ir/calls.ts';
import { i32Constant, intConstant, poisonConstant } from '../../../../ir/constants.ts';
import { F64, I1, I32, I64, memberCount, scalarOf, structType, vectorType, VOID } from '../../../../ir/types.ts';
import { withScalar, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { readTriple } from '../../../../ir/shader/triple.ts';
import { ACCESS_SIGNATURES, type AccessIntrinsic } from './buffer-operations.ts';
import { buildVector, checkSignature, folded, refuse, replaceMembers, timesOf, type Call } from '../intrinsic-calls.ts';
import { WIDE_RAW_ACCESS_MINOR } from '../intrinsics/operation-builder.ts';
import { resourceType } from './bindings.ts';
import { signatureOf, TEXTURE_INTRINSICS } from './texture-operations.ts';

const WORDS_PER_ACCESS = 4;
const WORD_BYTES = 4;

/** One access of up to four words. */
interface Piece {
  readonly firstWord: number;
  readonly words: number;
}

/** Undefined unless the intrinsic loads or stores an element of a buffer or a texel. */
export function accessSignature(name: string): string | undefined {
  const texture = name.endsWith('.texture') ? TEXTURE_INTRINSICS.get(name) : undefined;
  return texture ? signatureOf(texture) : ACCESS_SIGNATURES[name as AccessIntrinsic];
}

/** Returns whether the access was one that this shader model cannot make in one piece. */
export function splitWideAccess(call: Call, name: string): boolean {
  const signature = accessSignature(name);
  if (!signature) return false;
  checkSignature(call, signature);
  const isRaw = name.endsWith('rawbuffer');
  const type = call.type.kind === 'struct' ? call.type.fields[0] : callArgument(call, call.data.argumentCount - 1).type;
  if (scalarOf(type) !== F64 && scalarOf(type) !== I64) return false;
  if (isRaw && readTriple(call.function.module).minor >= WIDE_RAW_ACCESS_MINOR) return false;

  const words = 2 * (memberCount(type) || 1);
  if (!isRaw && words > WORDS_PER_ACCESS) refuse(call, "a typed buffer's element holds at most two 64-bit values");
  const pieces = timesOf(Math.ceil(words / WORDS_PER_ACCESS), (index) => {
    const firstWord = index * WORDS_PER_ACCESS;
    return { firstWord, words: Math.min(WORDS_PER_ACCESS, words - firstWord) };
  });
  if (call.type === VOID) splitStore(call, name, pieces);
  else splitLoad(call, name, type, pieces);
  return true;
}

/** The handle and the coordinates. */
function addressOf(call: Call, { firstWord }: Piece): Value[] {
  const address = callArguments(call).slice(0, call.type === VOID ? -1 : undefined);
  if (firstWord === 0) return address;
  const at = resourceType(address[0].type)?.shape === 'RawBuffer' ? 1 : 2;
  return address.with(at, folded(Builder.before(call).binary('add', address[at], i32Constant(firstWord * WORD_BYTES))));
}

function splitLoad(call: Call, name: string, type: Type, pieces: readonly Piece[]): void {
  const builder = Builder.before(call);
  let value: Value = poisonConstant(type);
  const loads = pieces.map((piece) => {
    const address = addressOf(call, piece);
    const wordsType = vectorType(I32, piece.words);
    const load = builder.intrinsic(name, [wordsType, address[0].type], structType([wordsType, I1]), address);
    const vector = builder.extractValue(load, [0]);
    const words = timesOf(piece.words, (index) => builder.extractElement(vector, index));
    for (let at = 0; at < piece.words; at += 2) {
      const joined = joinWords(builder, scalarOf(type), words[at], words[at + 1]);
      value = type.kind === 'vector' ? builder.insertElement(value, joined, (piece.firstWord + at) / 2) : joined;
    }
    return load;
  });
  const allMapped = (): Value =>
    loads.map((load) => builder.extractValue(load, [1])).reduce((a, b) => builder.binary('and', a, b));
  replaceMembers(call, (member) => (member === 0 ? value : allMapped()));
}

export function joinWords(builder: Builder, type: Type, low: Value, high: Value): Value {
  if (type === F64) return builder.intrinsic('llvm.dx.asdouble', [I32], F64, [low, high]);
  const [wideLow, wideHigh] = [low, high].map((word) => builder.cast('zext', word, I64));
  return builder.binary('or', wideLow, builder.binary('shl', wideHigh, intConstant(I64, 32)));
}

function splitStore(call: Call, name: string, pieces: readonly Piece[]): void {
  const builder = Builder.before(call);
  const words = wordsOf(builder, callArgument(call, call.data.argumentCount - 1));
  for (const piece of pieces) {
    const address = addressOf(call, piece);
    const mask = timesOf(piece.words, (index) => piece.firstWord + index);
    const part = pieces.length === 1 ? words : builder.shuffleVector(words, poisonConstant(words.type), mask);
    builder.intrinsic(name, [address[0].type, part.type], VOID, [...address, part]);
  }
  call.erase();
}

/** A vector of each lane's low and high word in turn. */
function wordsOf(builder: Builder, value: Value): Value {
  const [low, high] = halvesOf(builder, value);
  const lanes = memberCount(value.type);
  if (lanes === 0) return buildVector(builder, vectorType(I32, 2), [low, high]);
  return builder.shuffleVector(low, high, timesOf(lanes, (lane) => [lane, lanes + lane]).flat());
}

/** The low and the high word of a double or an i64, or of each lane of a vector of them. */
function halvesOf(builder: Builder, value: Value): Value[] {
  const half = withScalar(value.type, I32);
  if (scalarOf(value.type) === F64) {
    const both = builder.intrinsic('llvm.dx.splitdouble', [half], structType([half, half]), [value]);
    return [builder.extractValue(both, [0]), builder.extractValue(both, [1])];
  }
  const low = builder.cast('trunc', value, half);
  return [low, builder.cast('trunc', builder.binary('lshr', value, intConstant(value.type, 32)), half)];
}
