// Tells another compiler's machine code by its text, without loading its front end.

const SEARCHED_CHARACTERS = 100_000;
const MIR_BODY = /^body:[ \t]*\|/m;
const INSTRUCTION =
  /^(?:[\w.$]+:)?[ \t]*(?:s_endpgm|s_waitcnt|[sv]_[a-z\d_]+ +(?:[sv]\d|[sv]\[|vcc|exec)[^ \n]*,|(?:global|buffer|flat|scratch|ds)_[a-z\d_]+ +v[\d[]|\.amdgcn_target |\.amdhsa_kernel )/m;
const DEFINITION = /^[ \t]*define\s.*@/m;

export function machineLanguageOf(text: string): 'assembly' | 'mir' | undefined {
  if (text.includes('\nbody:') && MIR_BODY.test(text) && /^name:\s/m.test(text)) return 'mir';
  const start = text.slice(0, SEARCHED_CHARACTERS);
  return INSTRUCTION.test(start) && !DEFINITION.test(start) && !/^[ \t]*(?:#include|__global__|asm\b)/m.test(start)
    ? 'assembly'
    : undefined;
}
