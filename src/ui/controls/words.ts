/** `counted(2, 'pass', 'passes')` is "2 passes". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? singular : plural}`;
}

/** The engine's messages follow the compiler convention, in lower case and without a full stop. */
export function asSentence(message: string): string {
  return message.replace(/^[a-z]+(?=[ ,])/, (word) => word[0].toUpperCase() + word.slice(1)).replace(/[^.?!]$/, '$&.');
}
