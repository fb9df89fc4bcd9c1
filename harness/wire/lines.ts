/**
 * Splits text that arrives in pieces into lines. Not readline: it also breaks at U+2028, which JSON leaves as it is,
 * and hands over a line that was cut short.
 */
export class LineSplitter {
  /** What has come since the last end of a line. */
  rest = '';

  /** The lines that `text` completes. */
  push(text: string): string[] {
    const lines = text.split('\n');
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop() ?? '';
    return lines;
  }
}
