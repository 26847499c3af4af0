/** How the editor colours HLSL and GLSL, in the colours that it has for IR. It loads with the first shader. */
import type { languages } from 'monaco-editor/editor';

export const CONFIGURATION: languages.LanguageConfiguration = {
  comments: { lineComment: '//', blockComment: ['/*', '*/'] },
  brackets: [
    ['{', '}'],
    ['[', ']'],
    ['(', ')'],
  ],
  autoClosingPairs: [],
  colorizedBracketPairs: [],
  wordPattern: /\w+/g,
};

const KEYWORDS = `break case cbuffer centroid class column_major const continue default discard do else enum export extern
  for globallycoherent groupshared if in inline inout interface linear namespace nointerpolation noperspective operator
  out packoffset precise register return row_major shared sizeof snorm static struct switch tbuffer template this
  typedef typename uniform unorm unsigned using volatile while`;

const NUMERIC =
  /(?:bool|dword|half|double|(?:min1[026])?(?:u?int|float)|(?:u?int|float)(?:16|32|64)_t)(?:[1-4](?:x[1-4])?)?/;
const RESOURCE =
  /(?:RW|RasterizerOrdered|Append|Consume|Constant|Texture)?(?:Structured|ByteAddress)?Buffer|(?:RW|RasterizerOrdered)?Texture(?:[123]D|Cube)(?:MS)?(?:Array)?|Sampler(?:Comparison)?State/;
const ATTRIBUTE =
  /numthreads|unroll|loop|branch|flatten|fastopt|forcecase|call|earlydepthstencil|shader|WaveSize|RootSignature|allow_uav_condition/;

const GLSL_KEYWORDS = `attribute break buffer case centroid coherent const continue default discard do else flat for highp if
  in inout invariant layout lowp mediump noperspective out precise precision readonly restrict return sample shared smooth
  struct switch uniform varying volatile while writeonly`;

/** WebGL's `texture2D(…)` is a function. */
const GLSL_TYPE =
  /bool|double|(?:u?int|float)(?:\d+_t)?|(?:[bdiu]|[fiu]\d+)?(?:vec[2-4]|mat[2-4](?:x[2-4])?)|[iu]?(?:(?:sampler|image|texture(?!\w*\s*\())(?:[123]D|Cube|Buffer)(?:Rect|MS)?(?:Array)?(?:Shadow)?|subpassInput(?:MS)?)|sampler(?:Shadow)?(?=\s+\w)/;
const GLSL_BUILT_IN =
  /gl_\w+|i(?:Resolution|Time(?:Delta)?|Frame(?:Rate)?|Mouse|Date|SampleRate|Channel(?:\d|Time|Resolution))\b/;

/** `builtIn` matches what the system supplies. */
function grammar(keywords: string, types: RegExp, builtIn: RegExp): languages.IMonarchLanguage {
  return {
    tokenPostfix: '',
    defaultToken: '',
    keywords: keywords.split(/\s+/),
    tokenizer: {
      root: [
        [/\/\/.*/, 'ir-comment'],
        [/\/\*/, 'ir-comment', '@comment'],
        [/^(\s*#\s*include\s*)(<[^>]*>|"[^"]*")/, ['ir-label', 'ir-string']],
        [/^\s*#\s*\w*/, 'ir-label'],
        [/"(?:[^"\\]|\\.)*"?/, 'ir-string'],
        [/0[xX]\w+|\.?\d(?:[eE][-+]|[\w.#])*|(?:true|false)\b/, 'ir-number'],
        [new RegExp(`(\\[\\s*)(${ATTRIBUTE.source})(?=\\s*[\\](])`), ['', 'ir-label']],
        [builtIn, 'ir-label'],
        [new RegExp(`(?:void|${types.source})\\b`), 'ir-type'],
        [/[a-zA-Z_]\w*(?=\s*\()/, { cases: { '@keywords': 'ir-opcode', '@default': 'ir-global' } }],
        [/[a-zA-Z_]\w*/, { cases: { '@keywords': 'ir-opcode', '@default': '' } }],
      ],
      comment: [
        [/\*\//, 'ir-comment', '@pop'],
        [/[^*]+|\*/, 'ir-comment'],
      ],
    },
  };
}

export const GRAMMARS = {
  hlsl: grammar(KEYWORDS, new RegExp(`vector|matrix|${NUMERIC.source}|${RESOURCE.source}`), /[sS][vV]_\w+/),
  glsl: grammar(GLSL_KEYWORDS, GLSL_TYPE, GLSL_BUILT_IN),
};
