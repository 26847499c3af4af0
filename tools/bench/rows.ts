export function printRow(what: string, measured: string, target: string): void {
  console.log(`${what.padEnd(52)}${measured.padEnd(36)}target: ${target}`);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
