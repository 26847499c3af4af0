// Input past one of these is refused, so that nothing hangs or overflows the stack. `docs/hlsl.md` states them.

export const LIMITS = {
  includeDepth: 200,
  /** Tokens read from files and made by macros, together. */
  tokens: 2_000_000,
  /** Macro calls within the arguments of macro calls. */
  macroArgumentDepth: 200,
  /** Brackets, blocks and declarations within each other. */
  nesting: 200,
  /** Operators that hang off each other, together with what they are nested in. Calls and statements count for more. */
  chain: 800,
  templateDepth: 100,
  templateInstances: 10_000,
  /** Scalars and resources in a value of one type. */
  typeSize: 2 ** 24,
  /** Arrays and structs within each other. */
  typeDepth: 100,
  errors: 100,
} as const;
