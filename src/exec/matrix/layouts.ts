/** Where the elements of a matrix product lie in a wave, as AMD's ISA guides and its matrix calculator give it. */

export interface Shape {
  /** Of `a`, and of the result, which is square. */
  readonly rows: number;
  readonly depth: number;
  readonly blocks: number;
  readonly outputBits: number;
}

/** A lane, and a position among the elements that the lane's operand holds. */
export type Place = readonly [lane: number, index: number];

export interface Layout {
  /** `line` is a row of `a` or a column of `b`. */
  readonly factor: (line: number, k: number, block: number) => Place;
  readonly sum: (row: number, column: number, block: number) => Place;
}

const GROUP_HEIGHT = 4;

/**
 * CDNA. A lane holds a run of one line. Sums go down in groups of four rows, first across the lanes and then the
 * registers.
 */
export function mfmaLayout({ rows, depth, blocks }: Shape): Layout {
  const run = (rows * depth * blocks) / 64;
  const groupsAcross = 64 / rows;
  return {
    factor: (line, k, block) => [line + rows * (block + blocks * Math.floor(k / run)), k % run],
    sum(row, column, block) {
      const group = Math.floor((block * rows + row) / GROUP_HEIGHT);
      const index = Math.floor(group / groupsAcross) * GROUP_HEIGHT + (row % GROUP_HEIGHT);
      return [column + rows * (group % groupsAcross), index];
    },
  };
}

/**
 * RDNA 3. A lane holds a whole line, and the rows of sums take turns. A 16-bit sum has one half of a register to
 * itself.
 */
export function rdna3Layout({ outputBits }: Shape, waveSize: number, half: number): Layout {
  const rowsAcross = waveSize / 16;
  return {
    factor: (line, k) => [line, k],
    sum(row, column) {
      const register = Math.floor(row / rowsAcross);
      return [column + 16 * (row % rowsAcross), outputBits === 16 ? 2 * register + half : register];
    },
  };
}

/** RDNA 4, for 16-bit factors. Nothing is repeated, and no half is left empty. */
export function rdna4Layout(waveSize: number): Layout {
  if (waveSize === 32) {
    return {
      factor: (line, k) => [line + 16 * ((k >> 2) & 1), 4 * (k >> 3) + (k & 3)],
      sum: (row, column) => [column + 16 * (row >> 3), row & 7],
    };
  }
  return {
    factor: (line, k) => [line + 16 * (k >> 2), k & 3],
    sum: (row, column) => [column + 16 * (row >> 3) + 32 * ((row >> 2) & 1), row & 3],
  };
}
