// Splits WGSL or GLSL into top-level declarations, and removes the unused ones.

export interface Declaration {
  /** Empty if it declares no name, as a directive does. */
  name: string;
  text: string;
}

/** Returns the identifiers in `text`, without member names. */
export const findIdentifiers = (text: string): Set<string> => new Set(text.match(/(?<![.\w])[A-Za-z_]\w*/g));

/** Replaces each identifier that is a key of `names`, unless it is a member name. */
export function renameIdentifiers(text: string, names: ReadonlyMap<string, string>): string {
  return text.replace(/(?<![.\w])[A-Za-z_]\w*/g, (name) => names.get(name) ?? name);
}

/** Splits `source`, which has no comments, after each top-level `;` or `}`. `namePattern` captures the name. */
export function splitDeclarations(source: string, namePattern: RegExp): Declaration[] {
  const declarations: Declaration[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of source.matchAll(/\{|\};?|;/g)) {
    if (token === '{') depth++;
    else if (token !== ';') depth--;
    if (depth > 0) continue;
    const text = source.slice(start, index + token.length).trim();
    start = index + token.length;
    declarations.push({ name: namePattern.exec(text)?.slice(1).find(Boolean) ?? '', text });
  }
  return declarations;
}

/** Calls `visit` once for each of `roots` and everything that they use, dependencies first. Returns its results. */
export function visitDependencies<Result>(
  declarations: readonly Declaration[],
  roots: readonly string[],
  visit: (declaration: Declaration, dependencies: Result[]) => Result,
): Result[] {
  const byName = new Map(declarations.map((declaration) => [declaration.name, declaration]));
  const entered = new Set<string>();
  const results = new Map<string, Result>();
  const enter = (name: string): void => {
    const declaration = byName.get(name);
    if (!declaration) throw new Error(`\`${name}\` is not declared`);
    if (entered.has(name)) return;
    entered.add(name);
    const used = [...findIdentifiers(declaration.text)].filter((other) => other !== name && byName.has(other));
    used.forEach(enter);
    const dependencies = used.map((other) => results.get(other)).filter((result) => result !== undefined);
    results.set(name, visit(declaration, dependencies));
  };
  roots.forEach(enter);
  return [...results.values()];
}
