// Inputs that are large in one direction, for tests of the limits and for benchmarks.

/** A kernel whose blocks follow one another, each computing from the one before. */
export function chainOfBlocks(length: number): string {
  const blocks = Array.from(
    { length },
    (_, at) => `part${at}:\n  %v${at + 1} = ${at % 2 ? 'add' : 'xor'} i32 %v${at}, %n\n  br label %part${at + 1}\n`,
  );
  return `define amdgpu_kernel void @chain(ptr addrspace(1) %out, i32 %v0, i32 %n) {
entry:
  br label %part0
${blocks.join('')}part${length}:
  store i32 %v${length}, ptr addrspace(1) %out
  ret void
}
`;
}

const PASSES_IN_LOG = 100;
const BLOCKS_IN_LOG = 60;

/**
 * What `-print-after-all` prints, a function at a time, until there are this many bytes. Every third pass changes
 * something.
 */
export function* logOfPasses(bytes: number): Generator<string, void> {
  const body = chainOfBlocks(BLOCKS_IN_LOG);
  for (let left = bytes, index = 0; left > 0; index++) {
    const name = `kernel${index}`;
    const sections = Array.from({ length: PASSES_IN_LOG }, (_, pass) => {
      const edited = body.replace('@chain', `@${name}`).replace('%v30, %n', `%v30, ${Math.floor(pass / 3)}`);
      return `; *** IR Dump After Number${pass}Pass on ${name} ***\n${edited}`;
    });
    const part = sections.join('').slice(0, left);
    left -= part.length;
    yield part;
  }
}
