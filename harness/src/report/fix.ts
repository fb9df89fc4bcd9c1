/** A fix as paragraphs and blocks of code. Its lines of code are those that start with a space. */
export function fixBlocks(fix: string): { code: boolean; text: string }[] {
  return (fix.match(/ [^\n]*(\n [^\n]*)*|[^\n]+/g) ?? []).map((block) => ({
    code: block.startsWith(' '),
    text: block.replaceAll(/^ {1,2}/gm, ''),
  }));
}
