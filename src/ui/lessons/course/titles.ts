/**
 * Our lessons, in the order in which they build on each other. An id names the lesson's file and is part of its
 * address, so it never changes.
 */
export const LESSON_TITLES: ReadonlyMap<string, string> = new Map([
  ['ssa', 'SSA and phis'],
  ['dominance', 'Dominance'],
  ['simplifying', 'Simplifying a CFG'],
  ['dead-blocks', 'Dead blocks and twin switch edges'],
  ['loops', 'Loops and LCSSA'],
  ['divergence', 'Divergence and EXEC'],
  ['pixels', 'Divergence in a picture'],
  ['structurizing', 'Structurizing'],
  ['irreducible', 'Irreducible flow'],
  ['exits', 'Returns and unreachable'],
  ['poison', 'Poison and freeze'],
  ['dxil', 'From LLVM IR to DXIL'],
  ['registers', 'Registers and waits'],
]);
