const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

export const MODIFIERS = words(
  'const static extern uniform volatile inline export typedef groupshared shared in out inout row_major column_major ' +
    'snorm unorm unsigned linear centroid nointerpolation noperspective point line lineadj triangle triangleadj',
);

/** These are ordinary names wherever no type follows. */
export const SOFT_MODIFIERS = words(
  'precise sample center globallycoherent reordercoherent indices vertices primitives payload export',
);

/** C++ has them, and HLSL keeps them from use. */
export const RESERVED = words(
  'asm catch char const_cast delete dynamic_cast explicit friend goto long mutable new private protected public ' +
    'reinterpret_cast short signed static_cast throw try typeid union virtual',
);

export const KEYWORDS: ReadonlySet<string> = new Set([
  ...[...MODIFIERS].filter((word) => !SOFT_MODIFIERS.has(word)),
  ...words(
    'break case cbuffer class continue default discard do else enum false for if interface namespace operator ' +
      'packoffset register return sizeof struct switch tbuffer template this true typename using while _Static_assert __decltype',
  ),
]);

/** Types that no declaration may reuse as a name. */
export const TYPE_KEYWORDS = words('void bool int float double');
