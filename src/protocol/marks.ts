/**
 * The anchor of a mark that version 0.1.0 stored as an id alone. The input's ids are the same in every version, but
 * those of what passes make are not, so it finds only an instruction or block of the input.
 */
export const IN_INPUT_ONLY = 'in the input';
