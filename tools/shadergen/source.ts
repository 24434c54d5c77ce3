// Parses WGSL files as one module, and reports errors by file and line.

// The package's main entry point is CommonJS in an ES package, so Node finds no exports in it.
import { type Node, WgslParser } from 'wgsl_reflect/wgsl_reflect.module.js';

export interface SourceFile {
  path: string;
  text: string;
}

/** An error at a line of the concatenated files. */
class SourceError extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

export function failAt(node: Node, message: string): never {
  throw new SourceError(node.line, message);
}

export function failUnsupported(node: Node, construct: string): never {
  failAt(node, `${construct} is outside the shared subset of WGSL (see tools/shadergen/README.md)`);
}

function formatLocation(files: SourceFile[], moduleLine: number): string {
  let line = moduleLine;
  for (const { path, text } of files) {
    const lineCount = text.split('\n').length;
    if (line <= lineCount) return `${path}:${line}`;
    line -= lineCount;
  }
  return files.map(({ path }) => path).join(', ');
}

function parseModule(text: string): Node[] {
  try {
    return new WgslParser().parse(text);
  } catch (error) {
    const match = error instanceof Error ? /^(.*?)\.* Line: (\d+)/s.exec(error.message) : null;
    if (!match) throw error;
    throw new SourceError(Number(match[2]), `syntax error: ${match[1]}`);
  }
}

/** Calls `translate` with the declarations of `files`, and prefixes any error in them with `path:line: `. */
export function translateFiles<Result>(
  files: SourceFile[],
  translate: (declarations: Node[], text: string) => Result,
): Result {
  const text = files.map((file) => file.text).join('\n');
  try {
    return translate(parseModule(text), text);
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    throw new Error(`${formatLocation(files, error.line)}: ${error.message}`, { cause: error });
  }
}
