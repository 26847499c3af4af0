// `llvm.amdgcn.*`, with the names that LLVM has since dropped. Lanes are as in upstream's `GCNTTIImpl`, except that
// `ds.permute` and every buffer atomic count as divergent.

import { AS_DECLARED, PURE, QUIET, READS, TOUCHES_ANYTHING } from './row.ts';
import { convergent, divergent, uniform, variants, type Row } from './row.ts';

const ACROSS_LANES = convergent(QUIET);
const SYNCHRONISES = convergent(TOUCHES_ANYTHING);
const ATOMIC = divergent('atomic');

export function amdgpuRows(): Row[] {
  return [
    ...launchRows(),
    ...arithmeticRows(),
    ...conversionRows(),
    ...laneRows(),
    ...controlRows(),
    ...pixelRows(),
    ...memoryRows(),
    ...bufferRows('raw', 'i32, i32, i32'),
    ...bufferRows('struct', 'i32, i32, i32, i32'),
  ];
}

// prettier-ignore
const launchRows = (): Row[] => [
  [variants('workitem.id', 'x y z'), divergent('laneId', PURE), "This lane's place in its workgroup", 'i32 ()'],
  [variants('workgroup.id', 'x y z'), uniform(PURE), "This workgroup's place in the launch", 'i32 ()'],
  [variants('cluster.workgroup', 'id.x id.y id.z flat.id'), uniform(), "This workgroup's place in its cluster"],
  [variants('cluster.workgroup.max', 'id.x id.y id.z flat.id'), uniform(), 'The last place in the cluster'],
  ['dispatch.ptr', PURE, 'Points to the packet that describes the launch'],
  ['dispatch.id', PURE, 'The number of the launch in its queue'],
  ['queue.ptr', PURE, 'Points to the queue that the launch came from'],
  ['kernarg.segment.ptr', PURE, "Points to the kernel's arguments"],
  ['implicitarg.ptr', PURE, "Points to the hidden arguments that follow the kernel's own"],
  ['wavefrontsize', PURE, 'How many lanes a wave has'],
  ['s.getpc', uniform(), 'The address of the next instruction'],
  ['s.getreg', uniform(), 'Reads bits of a hardware register'],
  ['s.setreg', AS_DECLARED, 'Writes bits of a hardware register', 'void (i32, i32)'],
  ['s.memtime s.memrealtime', uniform(), 'Reads a clock'],
  ['s.sendmsg', AS_DECLARED, 'Sends a message to fixed-function hardware', 'void (i32, i32)'],
];

// prettier-ignore
const arithmeticRows = (): Row[] => [
  ['rcp', PURE, 'An approximate reciprocal', 'Float (Float)'],
  ['rsq', PURE, 'An approximate reciprocal of a square root', 'Float (Float)'],
  ['rcp.legacy rsq.legacy rsq.clamp', PURE, 'An approximate reciprocal, of a square root for rsq, that is never infinite'],
  ['sqrt', PURE, 'An approximate square root', 'Float (Float)'],
  ['sin cos', PURE, 'The approximate sine or cosine of a number of whole turns', 'Float (Float)'],
  ['log', PURE, 'An approximate logarithm to base 2', 'Float (Float)'],
  ['exp2', PURE, '2 to a power, approximately', 'Float (Float)'],
  ['fract', PURE, 'x - floor(x), kept below 1', 'Float (Float)'],
  ['ldexp', PURE, 'Multiplies by 2 to an integer power'],
  ['frexp.mant', PURE, "A float's significand, in [0.5, 1)", 'Float (Float)'],
  ['frexp.exp', PURE, "The exponent that puts a float's significand in [0.5, 1)", 'Int (Float)'],
  ['class', PURE, 'Whether a float is in one of the classes of a mask', 'i1 (Float, i32)'],
  ['fmed3', PURE, 'The middle one of three floats', 'Float (Float, Float, Float)'],
  ['fmul.legacy', PURE, 'A product in which zero times anything is zero', 'Float (Float, Float)'],
  ['fma.legacy', PURE, 'a * b + c, where zero times anything is zero', 'Float (Float, Float, Float)'],
  ['fmad.ftz', PURE, 'a * b + c, rounded twice and with subnormals flushed', 'Float (Float, Float, Float)'],
  ['fdiv.fast', AS_DECLARED, 'An approximate quotient', 'Float (Float, Float)'],
  ['div.scale', PURE, 'Begins an exact division, scaling an operand clear of subnormals', '{ Float, i1 } (Float, Float, i1)'],
  ['div.fmas', PURE, 'The last fma of an exact division, which undoes the scaling'],
  ['div.fixup', PURE, 'Ends an exact division, giving special operands their results', 'Float (Float, Float, Float)'],
  ['trig.preop', AS_DECLARED, 'A run of the bits of 2 / pi, for reducing an angle', 'Float (Float, i32)'],
  ['cubeid cubema cubesc cubetc', PURE, 'The face, major axis or coordinate at which a direction meets a cube map'],
  ['sffbh', PURE, 'How many leading bits equal the sign bit, or -1 if all do', 'Int (Int)'],
  ['ubfe sbfe', PURE, 'The field of bits with a given offset and width', 'Int (Int, i32, i32)'],
  ['mul.i24 mul.u24', PURE, 'The product of the low 24 bits of two integers', 'IntScalar (i32, i32)'],
  ['mulhi.i24 mulhi.u24', PURE, 'The high word of the product of two 24-bit integers', 'i32 (i32, i32)'],
  ['alignbit', PURE, 'Joins two words, shifts them right and gives the low one'],
  ['alignbyte', PURE, 'Joins two words, shifts them right by bytes and gives the low one', 'i32 (i32, i32, i32)'],
  ['perm', PURE, 'Four bytes picked from two words by a selector', 'i32 (i32, i32, i32)'],
  ['lerp', PURE, 'The averages of four pairs of bytes', 'i32 (i32, i32, i32)'],
  ['sad.u8 sad.u16', AS_DECLARED, 'Adds up the absolute differences of packed integers', 'i32 (i32, i32, i32)'],
  ['msad.u8', PURE, 'Adds up the absolute differences of bytes, except where the reference is zero', 'i32 (i32, i32, i32)'],
  ['sdot2 udot2', PURE, 'Adds the dot product of two pairs of integers'],
  ['sdot4 udot4 sdot8 udot8', PURE, 'Adds the dot product of packed integers', 'i32 (i32, i32, i32, i1)'],
];

/** These names end in types, some of which are cut off as if they were suffixes. */
// prettier-ignore
const conversionRows = (): Row[] => [
  ['cvt.pkrtz', PURE, 'Packs two floats as halves, rounding towards zero'],
  ['cvt.pknorm.i16 cvt.pknorm.u16', PURE, 'Packs two floats as normalised 16-bit integers'],
  ['cvt.pk.i16 cvt.pk.u16', PURE, 'Packs two integers in 16 bits each, stopping at the limits'],
  ['cvt.pk.u8', PURE, 'Converts a float to one byte of a word'],
  ['cvt.off', PURE, 'A signed 4-bit integer as sixteenths of a pixel'],
  [variants('cvt', 'f16.fp8 f32.fp8 f32.fp8.e5m3 pk pk.f16.fp8 pk.f32.fp8 pk.fp8 pk.fp8.f32.e5m3'), PURE, 'Converts to or from a narrow float'],
  [variants('cvt.sr', '- pk fp8 fp8.f32.e5m3'), PURE, 'Narrows a float with stochastic rounding'],
  [variants('cvt.scale', 'pk8 pk16', `- ${variants('bf16 f16 f32', 'fp4 fp6 fp8')}`), PURE, 'Widens and scales narrow floats'],
  [variants('cvt.scalef32', '- pk pk8 pk16 pk32 2xpk16', `- fp4 fp6 fp8 ${variants('bf16 f16 f32', 'fp4 fp6 fp8')}`), PURE, 'Converts to or from narrow floats, with a scale'],
  [variants('cvt.scalef32.sr', '- pk pk8 pk16 pk32', '- fp4 fp6 fp8'), PURE, 'Scales and narrows floats with stochastic rounding'],
];

// prettier-ignore
const laneRows = (): Row[] => [
  ['mbcnt.lo mbcnt.hi', divergent('laneId', QUIET), 'Counts the bits of a mask that belong to lanes below this one', 'i32 (i32, i32)'],
  ['ballot', uniform(ACROSS_LANES), 'A mask of the active lanes where the condition holds', 'Int (i1)'],
  ['inverse.ballot', divergent('laneState', ACROSS_LANES), "This lane's bit of a mask", 'i1 (IntScalar)'],
  ['icmp fcmp', uniform(ACROSS_LANES), 'A mask of the active lanes where a comparison holds', 'IntScalar (Any, Any, i32)'],
  ['readfirstlane', uniform(ACROSS_LANES), 'The value that the lowest active lane holds', 'Any (Any)'],
  ['readlane', uniform(ACROSS_LANES), 'The value that a given lane holds', 'Any (Any, i32)'],
  ['writelane', divergent('crossLane', ACROSS_LANES), "Replaces one lane's value", 'Any (Any, i32, Any)'],
  ['ds.permute', divergent('crossLane', ACROSS_LANES), 'Each lane sends its value to a lane that it names', 'i32 (i32, i32)'],
  ['ds.bpermute', ACROSS_LANES, 'Each lane takes the value of a lane that it names', 'i32 (i32, i32)'],
  ['ds.swizzle', divergent('crossLane', ACROSS_LANES), 'Moves values between lanes in a fixed pattern', 'i32 (i32, i32)'],
  ['mov.dpp', divergent('crossLane', ACROSS_LANES), 'Takes the value of a nearby lane', 'Any (Any, i32, i32, i32, i1)'],
  ['mov.dpp8', divergent('crossLane', ACROSS_LANES), 'Moves values within each group of 8 lanes'],
  ['update.dpp', divergent('crossLane', ACROSS_LANES), 'Takes the value of a nearby lane, or else keeps an old one', 'Any (Any, Any, i32, i32, i32, i1)'],
  ['permlane16 permlanex16', divergent('crossLane', ACROSS_LANES), 'Moves values within, or between, rows of 16 lanes', 'Any (Any, Any, i32, i32, i1, i1)'],
  // Swapping the halves keeps a uniform value uniform.
  ['permlane64', ACROSS_LANES, "Swaps the values of the wave's halves"],
  ['permlane16.var permlanex16.var permlane16.swap permlane32.swap', divergent('crossLane'), 'Moves values between the lanes of rows'],
  [variants('permlane', 'bcast up down xor idx.gen'), divergent('crossLane'), 'Takes the value, or the index, of another lane of a group'],
  [variants('wave.reduce', 'add and or xor min max umin umax'), ACROSS_LANES, 'Combines the values of the active lanes', 'Any (Any, i32)'],
  [variants('wave.reduce', 'sub fadd fsub fmin fmax'), ACROSS_LANES, 'Combines the values of the active lanes'],
  ['set.inactive', ACROSS_LANES, 'Gives the inactive lanes a value, for code that runs on the whole wave'],
  ['init.whole.wave', divergent('laneState'), 'Turns every lane on; true in those that were on already'],
  ['call.whole.wave', divergent('crossLane'), 'Calls a function with every lane on'],
  ['dead', divergent('laneState'), 'A value that nothing may use'],
];

// prettier-ignore
const controlRows = (): Row[] => [
  ['if', divergent('laneState', SYNCHRONISES), 'Turns off the lanes where the condition is false, and gives their mask', '{ i1, IntScalar } (i1)'],
  ['else', divergent('laneState', SYNCHRONISES), 'Swaps to the lanes that skipped the first arm', '{ i1, IntScalar } (IntScalar2)'],
  ['if.break', uniform(ACROSS_LANES), 'Adds the lanes that leave now to the mask of those that have left the loop'],
  ['loop', divergent('laneState', SYNCHRONISES), 'Turns off the lanes that have left the loop; true when none remain', 'i1 (IntScalar)'],
  ['end.cf', SYNCHRONISES, 'Turns the lanes of a mask back on where control flow reconverges'],
  ['unreachable', SYNCHRONISES, 'Marks code that no lane reaches, though the wave may pass through it'],
  ['endpgm', AS_DECLARED, 'Ends the wave', 'void ()'],
  ['s.barrier', SYNCHRONISES, 'Waits for every wave of the workgroup', 'void ()'],
  [variants('s.barrier', 'init join leave signal signal.isfirst signal.var wait'), AS_DECLARED, 'One step of a split or named barrier'],
  ['wave.barrier', SYNCHRONISES, 'Keeps the compiler from moving code past it; does nothing at run time'],
];

// prettier-ignore
const pixelRows = (): Row[] => [
  ['interp.mov', divergent('laneInput', PURE), 'An attribute of one vertex, without interpolation'],
  ['interp.p1 interp.p2', divergent('laneInput', PURE), 'One of the two steps that interpolate an attribute'],
  ['interp.p1.f16 interp.p2.f16 interp.p10', divergent('laneInput'), 'One of the two steps that interpolate a half'],
  [variants('interp.inreg', 'p10 p2', '- f16'), divergent('laneInput', ACROSS_LANES), "One of the two steps that interpolate an attribute from a quad's registers"],
  ['lds.param.load', divergent('laneInput', ACROSS_LANES), "Spreads an attribute's vertex values over each quad"],
  ['lds.direct.load', divergent('laneInput'), 'Reads a word of LDS into a vector register'],
  ['ps.live', divergent('laneState', QUIET), 'Whether this lane began as a pixel and not as a helper'],
  ['live.mask', divergent('laneState'), 'Whether this lane is still a pixel and not a helper'],
  ['wqm', ACROSS_LANES, 'Its operand, computed in helper lanes too', 'Any (Any)'],
  ['softwqm', AS_DECLARED, 'Its operand, computed in helper lanes too if anything else needs them', 'Any (Any)'],
  ['wqm.vote', ACROSS_LANES, 'Whether the condition holds in any lane of the quad', 'i1 (i1)'],
  ['s.wqm', ACROSS_LANES, 'Widens a mask to whole quads', 'Int (Int)'],
];

const INTEGER_ATOMICS = 'swap add sub smin umin smax umax and or xor';
const UPDATES = 'Atomically updates a value in memory and gives the old one';

// prettier-ignore
const memoryRows = (): Row[] => [
  ['is.shared', PURE, 'Whether a flat pointer is into LDS', 'i1 (Ptr)'],
  ['is.private', PURE, 'Whether a flat pointer is into private memory', 'i1 (Ptr)'],
  ['addrspacecast.nonnull', AS_DECLARED, 'Changes the address space of a pointer that is not null', 'Ptrs2 (Ptrs)'],
  ['make.buffer.rsrc', PURE, 'A buffer descriptor from an address, a stride, a size and flags', 'Ptr2 (Ptr, i16, IntScalar, i32)'],
  ['s.buffer.load', QUIET, 'Reads a constant buffer through the scalar cache', 'Any (Descriptor, i32, i32)'],
  ['s.dcache.inv', AS_DECLARED, 'Invalidates the scalar cache', 'void ()'],
  [variants('global.load', 'tr tr.b64 tr.b128 tr4.b64 tr6.b96'), divergent('crossLane'), 'Reads a matrix and transposes it across lanes'],
  [variants('ds.load ds.read', 'tr4.b64 tr6.b64 tr6.b96 tr8.b64 tr16.b64 tr16.b128'), divergent('crossLane'), 'Reads a matrix from LDS and transposes it across lanes'],
  [variants('atomic', 'inc dec cond.sub.u32'), ATOMIC, UPDATES],
  [variants('ds', 'fadd fmin fmax ordered.add ordered.swap'), ATOMIC, UPDATES],
  [variants('global.atomic flat.atomic', 'fadd fmin fmax fmin.num fmax.num'), ATOMIC, UPDATES],
  [variants('global.atomic', 'csub ordered.add.b64'), ATOMIC, UPDATES],
  [variants('buffer.atomic', `${INTEGER_ATOMICS} cmpswap csub fadd`), ATOMIC, UPDATES],
];

// prettier-ignore
function bufferRows(addressing: string, address: string): Row[] {
  const named = (...rest: string[]): string => variants(addressing, '- ptr', ...rest);
  return [
    [named('buffer.load'), READS, 'Reads a buffer; past its end, zero', `Any (Descriptor, ${address})`],
    [named('buffer.load.format'), READS, "Reads a buffer, converting from its descriptor's format", `Any (Descriptor, ${address})`],
    [named('tbuffer.load'), READS, 'Reads a buffer, converting from a given format'],
    [named('buffer.store'), AS_DECLARED, 'Writes a buffer; past its end, nothing', `void (Any, Descriptor, ${address})`],
    [named('buffer.store.format'), AS_DECLARED, "Writes a buffer, converting to its descriptor's format", `void (Any, Descriptor, ${address})`],
    [named('tbuffer.store'), AS_DECLARED, 'Writes a buffer, converting to a given format'],
    [named('buffer.atomic', `${INTEGER_ATOMICS} inc dec fadd fmin fmax`), ATOMIC, UPDATES, `Any (Any, Descriptor, ${address})`],
    [named('buffer.atomic', 'cond.sub.u32 sub.clamp.u32'), ATOMIC, UPDATES],
    [named('buffer.atomic.cmpswap'), ATOMIC, 'Atomically replaces a value if it matches, and gives the old one', `Any (Any, Any, Descriptor, ${address})`],
  ];
}
