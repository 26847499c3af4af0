// What can be told from a pass's name. One pass has several: a class name, a flag and, in the legacy manager, a
// description.

const VERIFIER =
  /^(?:VerifierPass|verify|Module Verifier|Function Verifier|(?:machine-?)verifier|MachineVerifierPass|Verify generated machine code)$/;
const PRINTER =
  /^(?:Print(?:Module|Function|MIR)Pass|BitcodeWriterPass|Bitcode Writer|Print \w+ IR|Print Module|MachineFunction Printer|print)$/;
const MANAGER =
  /Pass ?Manager|PassAdaptor|^(?:module|cgscc|function|loop|loop-mssa|machine-function|devirt)(?:<[^>]*>)?\(/;

export function isVerifier(pass: string): boolean {
  return VERIFIER.test(pass);
}

export function isPrinter(pass: string): boolean {
  return PRINTER.test(pass);
}

/** Whether it is known never to change the code. */
export function onlyLooks(pass: string): boolean {
  return isVerifier(pass) || isPrinter(pass);
}

/** Whether it only runs other passes. */
export function isManager(pass: string): boolean {
  return MANAGER.test(pass);
}

/** `InstCombinePass` is `instcombine<max-iterations=1>`. False does not prove that two names are different passes. */
export function isSamePass(first: string, second: string): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/<.*|pass$|[^a-z\d]/g, '');
  return plain(first) === plain(second);
}
