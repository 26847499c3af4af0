/** Users' text in LaTeX. */

/** `\symbol` gives a typewriter face's own glyph, in every font encoding. */
export function escapeTex(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Cs}]/gu, '?')
    .replace(/[\\{}$&#^_%~"`<>|]/g, (sign) => `\\symbol{${sign.charCodeAt(0)}}`)
    .replace(/([-,'])(?=\1)/g, '$1{}')
    .replaceAll(' ', '\\ ')
    .replaceAll('−', '-')
    .replaceAll('…', '.\\kern-.35em.\\kern-.35em.');
}

/** pdfLaTeX stops at most characters beyond ASCII, so there one that it lacks is shown as its code point. */
export function fallbacksFor(text: string): string[] {
  const lacking = new Set(text.match(/[^\p{ASCII}À-ÏÑ-Ýß-ïñ-ýÿ]/gu));
  const codes = [...lacking].map((each) => (each.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0'));
  const declarations = codes.map((code) => `  \\DeclareUnicodeCharacter{${code}}{[U+${code}]}`);
  return codes.length > 0 ? [String.raw`\ifdefined\DeclareUnicodeCharacter`, ...declarations, String.raw`\fi`] : [];
}
