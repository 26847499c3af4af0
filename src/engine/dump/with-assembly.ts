// A dump and its assembly travel as one text, in which the assembly stands under a last banner.

/** The step's name after a dump of the backend, and after one that stops short of it. */
export const ASSEMBLY_STEPS = { printer: 'asm-printer', backend: '(the backend)' } as const;

const BANNER =
  /^\*\*\* IR Dump After (?:AMDGPU Assembly Printer \(asm-printer\)|asm-printer|\(the backend\)) \*\*\*\r?\n/m;

export function withAssembly(log: string, assembly: string): string {
  return `${splitAssembly(log).log}\n*** IR Dump After AMDGPU Assembly Printer (asm-printer) ***\n${assembly}`;
}

export function splitAssembly(text: string): { log: string; assembly?: string } {
  const start = text.lastIndexOf('*** IR Dump After ');
  const banner = start < 0 ? null : BANNER.exec(text.slice(start, start + 100));
  return banner ? { log: text.slice(0, start), assembly: text.slice(start + banner[0].length) } : { log: text };
}
