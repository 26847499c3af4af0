// `llvm.dx.*`: LLVM's, and ours for what it lacks. Their signatures are checked where they are lowered.

import { PURE, QUIET, READS, TOUCHES_ANYTHING, WRITES_ARGUMENTS } from './row.ts';
import { convergent, divergent, uniform, variants, type Row } from './row.ts';

const INPUT = divergent('laneInput', QUIET);
const ATOMIC = divergent('atomic', TOUCHES_ANYTHING);
const ACROSS_LANES = convergent(TOUCHES_ANYTHING);

export function directxRows(): Row[] {
  return [...arithmeticRows(), ...stageRows(), ...resourceRows(), ...waveRows()];
}

// prettier-ignore
const arithmeticRows = (): Row[] => [
  ['all', PURE, 'Whether no component is zero'],
  ['any', PURE, 'Whether some component is not zero'],
  ['cross', PURE, 'The cross product'],
  ['fdot sdot udot', PURE, 'The dot product of two vectors'],
  ['dot2 dot3 dot4', PURE, 'The dot product of two vectors that are given as scalars'],
  ['dot2add', PURE, 'Adds the dot product of two pairs of halves to a float'],
  ['dot4add.i8packed dot4add.u8packed', PURE, 'Adds the dot product of the bytes of two words'],
  ['normalize', PURE, 'A vector divided by its length'],
  ['degrees', PURE, 'Converts radians to degrees'],
  ['radians', PURE, 'Converts degrees to radians'],
  ['isinf', PURE, 'Whether a float is infinite'],
  ['isnan', PURE, 'Whether a float is a NaN'],
  ['lerp', PURE, 'x + s * (y - x)'],
  ['nclamp sclamp uclamp', PURE, 'Keeps a number between two others'],
  ['saturate', PURE, 'Keeps a float between 0 and 1; a NaN gives 0'],
  ['sign', PURE, '-1, 0 or 1, as the operand is negative, zero or positive'],
  ['step', PURE, '0 if the second operand is less than the first, else 1'],
  ['frac', PURE, 'x - floor(x)'],
  ['rsqrt', PURE, 'The reciprocal of a square root'],
  ['imad umad', PURE, 'a * b + c for integers'],
  ['firstbitlow', PURE, 'The position of the lowest set bit, or -1'],
  ['firstbituhigh', PURE, 'How far the highest set bit is from the top, or -1'],
  ['firstbitshigh', PURE, 'How far the highest bit that differs from the sign is from the top, or -1'],
  ['asdouble', PURE, 'A double from its low and high words'],
  ['splitdouble', PURE, "A double's low and high words"],
  ['legacyf16tof32', PURE, 'Widens the half in the low bits of a word'],
  ['legacyf32tof16', PURE, 'Narrows a float to a half in the low bits of a word'],
  ['msad', PURE, 'Adds up the absolute differences of bytes, except where the reference is zero'],
  ['pack4x8', PURE, 'Packs four integers as the bytes of a word'],
  ['unpack4x8', PURE, 'The bytes of a word as four integers'],
];

// prettier-ignore
const stageRows = (): Row[] => [
  ['thread.id', divergent('laneId', QUIET), "This thread's place in the dispatch"],
  ['thread.id.in.group flattened.thread.id.in.group', divergent('laneId', QUIET), "This thread's place in its group"],
  ['group.id', QUIET, "This group's place in the dispatch"],
  ['load.input', INPUT, 'Reads an element of the input signature'],
  ['store.output', WRITES_ARGUMENTS, 'Writes an element of the output signature'],
  [variants('eval', 'centroid sample.index snapped'), INPUT, 'Interpolates an input at another place in the pixel'],
  ['attribute.at.vertex', INPUT, 'An input as one vertex of the primitive gave it'],
  ['sample.index', INPUT, 'Which sample of the pixel is being shaded'],
  ['coverage', INPUT, 'A mask of the samples that the primitive covers'],
  ['inner.coverage', INPUT, 'Whether the primitive covers the whole pixel'],
  ['view.id', INPUT, 'Which view is being drawn'],
  ['start.vertex.location start.instance.location', QUIET, 'The first vertex or instance of the draw'],
  ['render.target.sample.count', QUIET, 'How many samples a pixel of the render target has'],
  ['render.target.sample.position', QUIET, 'Where a sample of the render target lies in its pixel'],
  ['is.helper.lane', divergent('laneState', READS), 'Whether this lane runs only to give its neighbours derivatives'],
  ['discard', TOUCHES_ANYTHING, 'Throws the pixel away if the condition holds'],
  [variants('ddx ddy', 'coarse fine'), convergent(QUIET), 'How a value changes from one pixel of the quad to the next'],
];

// prettier-ignore
const resourceRows = (): Row[] => [
  ['resource.handlefrombinding', QUIET, 'A handle to the resource at a register'],
  ['resource.handlefromimplicitbinding', QUIET, 'A handle to a resource whose register is yet to be chosen'],
  ['resource.handlefromheap', QUIET, 'A handle to an entry of a descriptor heap'],
  ['resource.nonuniformindex', QUIET, 'Marks an index of a resource as one that may differ between lanes'],
  ['resource.getpointer', QUIET, 'Points to an element of a buffer'],
  ['resource.getbasepointer', QUIET, 'Points to the start of a buffer'],
  [variants('resource.getdimensions', '- x'), QUIET, "A resource's size"],
  ['resource.sampleposition', QUIET, 'Where a sample of a texture lies in its pixel'],
  [variants('resource.load.cbufferrow', '2 4 8'), QUIET, 'Reads 16 bytes of a constant buffer'],
  [variants('resource.load', 'rawbuffer typedbuffer texture'), READS, 'Reads a resource, and says whether that part was mapped'],
  [variants('resource.store', 'rawbuffer typedbuffer texture'), TOUCHES_ANYTHING, 'Writes a resource'],
  [variants('resource', 'sample samplebias samplecmp samplecmpbias'), convergent(READS), "Filters a texture at a level found from the quad's coordinates"],
  [variants('resource', 'samplelevel samplecmplevel samplecmplevelzero'), READS, 'Filters a texture at a given level'],
  [variants('resource', 'samplegrad samplecmpgrad'), READS, 'Filters a texture at a level found from given derivatives'],
  [variants('resource', 'gather gathercmp gatherraw'), READS, 'Reads the four texels that filtering would blend'],
  ['resource.calculatelod', convergent(QUIET), "The level that the quad's coordinates would sample"],
  ['resource.atomic.binop', ATOMIC, 'Atomically updates a value in a resource and gives the old one'],
  ['resource.atomic.compare.exchange', ATOMIC, 'Atomically replaces a value if it matches, and gives the old one'],
  ['resource.updatecounter', ATOMIC, "Atomically steps a buffer's counter up or down"],
];

// prettier-ignore
const waveRows = (): Row[] => [
  ['wave.getlaneindex', divergent('laneId', QUIET), "This lane's place in its wave"],
  ['wave.get.lane.count', QUIET, 'How many lanes a wave has'],
  ['wave.is.first.lane', divergent('laneId', ACROSS_LANES), 'Whether this is the lowest active lane'],
  ['wave.any', uniform(ACROSS_LANES), 'Whether the condition holds in some active lane'],
  ['wave.all', uniform(ACROSS_LANES), 'Whether the condition holds in every active lane'],
  ['wave.all.equal', uniform(ACROSS_LANES), 'Whether every active lane holds the same value'],
  ['wave.ballot', uniform(ACROSS_LANES), 'A mask of the active lanes where the condition holds'],
  ['wave.active.countbits', uniform(ACROSS_LANES), 'In how many active lanes the condition holds'],
  ['wave.readfirstlane', uniform(ACROSS_LANES), 'The value that the lowest active lane holds'],
  ['wave.readlane', ACROSS_LANES, 'The value that a given lane holds'],
  [variants('wave.reduce', 'sum product min max usum uproduct umin umax and or xor'), uniform(ACROSS_LANES), 'Combines the values of the active lanes'],
  [variants('wave.prefix', 'sum product usum uproduct bit.count'), divergent('crossLane', ACROSS_LANES), 'Combines the values of the active lanes below this one'],
  [variants('wave.multiprefix', 'sum product usum uproduct and or xor bit.count'), divergent('crossLane', ACROSS_LANES), 'Combines the values of the lanes of a set that are below this one'],
  ['wave.match', divergent('crossLane', ACROSS_LANES), 'A mask of the active lanes that hold the same value as this one'],
  ['quad.any', ACROSS_LANES, 'Whether the condition holds in some lane of the quad'],
  ['quad.all', ACROSS_LANES, 'Whether the condition holds in every lane of the quad'],
  [variants('quad.read', 'lane.at across.x across.y across.diagonal'), ACROSS_LANES, 'The value that another lane of the quad holds'],
  ['group.memory.barrier.with.group.sync', ACROSS_LANES, 'Waits for the whole group, and orders its accesses to group-shared memory'],
  [variants('barrier', '- by.memory.type by.memory.handle'), ACROSS_LANES, 'Orders accesses to memory, and may wait for the whole group'],
];
