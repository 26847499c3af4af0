/** `counted(2, 'pass', 'passes')` is "2 passes". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? singular : plural}`;
}

/** The engine's messages follow the compiler convention, in lower case and without a full stop. */
export function asSentence(message: string): string {
  return message.replace(/^[a-z]+(?=[ ,])/, (word) => word[0].toUpperCase() + word.slice(1)).replace(/[^.?!]$/, '$&.');
}

/** The time of day for today, and with the date for any other day. */
export function timeInWords(time: Date, now = new Date()): string {
  const date = { day: 'numeric', month: 'short' } as const;
  return time.toLocaleString('en-GB', {
    hour: '2-digit',
    minute: '2-digit',
    ...(time.toDateString() !== now.toDateString() && date),
    ...(time.getFullYear() !== now.getFullYear() && { year: 'numeric' }),
  });
}
